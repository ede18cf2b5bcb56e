#!/bin/sh
# Puts tfx in the place of a run's Terraform, on a self-hosted agent that has tfx on PATH.
# Install it as both hooks/terraform-pre-plan and hooks/terraform-pre-apply.
# HashiCorp does not document the run's folder: if it moves, the run fails here.
set -eu

bin=${TFC_AGENT_DATA_DIR:-/home/tfc-agent/.tfc-agent}/component/terraform/runs/$TFC_RUN_ID/bin
tfx=$(command -v tfx)

[ -e "$bin/terraform-real" ] || mv "$bin/terraform" "$bin/terraform-real"
rm -f "$bin/terraform"
cat >"$bin/terraform" <<SCRIPT
#!/bin/sh
TFX_TERRAFORM='$bin/terraform-real' exec '$tfx' "\$@"
SCRIPT
chmod +x "$bin/terraform"
