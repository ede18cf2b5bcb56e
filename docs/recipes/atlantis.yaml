# Atlantis's server-side repos.yaml. The server's image must have tfx on PATH.
# tfx runs the Terraform or OpenTofu version that Atlantis chose for the project.
repos:
  - id: /.*/
    workflow: tfx
    allowed_overrides: [workflow]
    allowed_workflows: [tfx, tfx-terragrunt]

workflows:
  tfx:
    plan:
      steps:
        - run:
            command: tfx init -input=false -no-color
            output: hide
        - run:
            command: test "$(tfx workspace show)" = "$WORKSPACE" || tfx workspace select "$WORKSPACE" || tfx workspace new "$WORKSPACE"
            output: hide
        # COMMENT_ARGS is joined with commas, and has a backslash before each character.
        - run:
            command: tfx plan -input=false -no-color -out="$PLANFILE" $(printf %s "$COMMENT_ARGS" | tr , ' ' | tr -d '\\')
            output: strip_refreshing
        - run: tfx show -json "$PLANFILE" >"$SHOWFILE"
    apply:
      steps:
        - run: tfx apply -input=false -no-color "$PLANFILE"

  tfx-terragrunt:
    plan:
      steps:
        - env: {name: TG_TF_PATH, value: tfx}
        - env: {name: TG_TF_FORWARD_STDOUT, value: "true"}
        - run:
            command: terragrunt plan -input=false -no-color -out="$PLANFILE" $(printf %s "$COMMENT_ARGS" | tr , ' ' | tr -d '\\')
            output: strip_refreshing
        - run: terragrunt show -json "$PLANFILE" >"$SHOWFILE"
    apply:
      steps:
        - env: {name: TG_TF_PATH, value: tfx}
        - env: {name: TG_TF_FORWARD_STDOUT, value: "true"}
        - run: terragrunt apply -input=false -no-color "$PLANFILE"
