#!/bin/sh
# Plans and applies here, with the state and its lock in HCP Terraform.
# Set the workspace's execution mode to Local first. The configuration needs a
# `cloud` block, and AWS credentials and variables must be set on this machine.
set -eu

tfx init -input=false
tfx plan -input=false -out=tfplan
tfx apply -input=false tfplan
