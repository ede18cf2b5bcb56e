package terraform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
)

// PlanRequest describes a plan.
type PlanRequest struct {
	Task Task
	// Out is where to save the plan.
	Out            string
	Vars, VarFiles []string
	RefreshOnly    bool
	// Refreshed, if set, is called with the count each time a resource has been read.
	Refreshed func(count int)
}

// Plan makes a plan and returns its warnings.
func (c Client) Plan(ctx context.Context, request PlanRequest) ([]tfjson.Diagnostic, error) {
	tf, err := c.open(request.Task)
	if err != nil {
		return nil, err
	}
	// A plan writes no state, and an apply of it fails if the state has moved on.
	options := []tfexec.PlanOption{tfexec.Out(request.Out), tfexec.RefreshOnly(request.RefreshOnly), tfexec.Lock(false)}
	for _, assignment := range request.Vars {
		options = append(options, tfexec.Var(assignment))
	}
	for _, path := range request.VarFiles {
		options = append(options, tfexec.VarFile(path))
	}
	reader, writer := io.Pipe()
	done := make(chan error, 1)
	go func() {
		_, err := tf.PlanJSON(ctx, writer, options...)
		done <- errors.Join(err, writer.Close())
	}()
	warnings, failures := readLog(reader, request.Refreshed)
	if err := <-done; err != nil && len(failures) == 0 {
		return nil, fmt.Errorf("the plan failed: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("the plan failed:\n\n%s", strings.Join(failures, "\n\n"))
	}
	return warnings, nil
}

func readLog(log io.Reader, refreshed func(int)) (warnings []tfjson.Diagnostic, failures []string) {
	// Whatever is not JSON must still be drained, or Terraform would block.
	defer func() { _, _ = io.Copy(io.Discard, log) }()
	for decoder, count := json.NewDecoder(log), 0; ; {
		var line struct {
			Type       string
			Diagnostic tfjson.Diagnostic
		}
		if decoder.Decode(&line) != nil {
			return warnings, failures
		}
		switch d := line.Diagnostic; {
		case line.Type == "refresh_complete" && refreshed != nil:
			count++
			refreshed(count)
		case d.Severity == tfjson.DiagnosticSeverityWarning:
			warnings = append(warnings, d)
		case d.Severity == tfjson.DiagnosticSeverityError:
			if d.Range != nil {
				d.Summary += fmt.Sprintf(" (%s, line %d)", d.Range.Filename, d.Range.Start.Line)
			}
			failures = append(failures, strings.TrimSpace("Error: "+d.Summary+"\n"+d.Detail))
		}
	}
}
