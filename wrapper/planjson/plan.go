// Package planjson reads the output of `terraform show -json`, and state, as
// values that the rules can work on.
package planjson

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfx/rewrite"
)

// MaxBytes is the size of the largest plan that Read takes.
const MaxBytes = 1 << 30

// ErrTooLarge refuses a plan of more than MaxBytes.
var ErrTooLarge = errors.New("the plan is larger than 1 GiB")

// Plan is the part of a plan that concerns the AWS provider.
type Plan struct {
	Changes []Change
	// Errored is whether planning failed, which leaves changes out.
	Errored bool
}

// Change is the plan for one resource instance.
type Change struct {
	Address  string
	Resource rewrite.Resource
	// Stored is the state before the refresh, and Before the state after it.
	Stored, Before, After rewrite.Object
	Actions               tfjson.Actions
	Importing             bool
}

// Identity returns the identity of the resource as it was refreshed.
func (c Change) Identity() rewrite.Identity { return rewrite.Identify(c.Resource.Type, c.Before) }

const howToMake = "make it with `terraform show -json PLANFILE`"

// Read reads a plan. It decodes one resource at a time, and nothing but the changes.
func Read(source io.Reader) (Plan, error) {
	limited := &io.LimitedReader{R: source, N: MaxBytes + 1}
	text := bufio.NewReaderSize(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)), 1<<16)
	if start, _ := text.Peek(4); bytes.Equal(start, []byte("PK\x03\x04")) {
		return Plan{}, errors.New("this is a binary plan file, not JSON; " + howToMake)
	}
	r := reader{decoder: json.NewDecoder(text), keys: map[string]bool{}, stored: map[string]rewrite.Object{}}
	r.decoder.UseNumber()
	err := r.readDocument()
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case limited.N == 0:
		return Plan{}, ErrTooLarge
	case errors.Is(err, io.EOF) && r.decoder.InputOffset() == 0:
		return Plan{}, errors.New("the input is empty; " + howToMake)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return Plan{}, errors.New("the JSON is cut short")
	case malformed:
		return Plan{}, fmt.Errorf("this is not JSON (%w, after byte %d); %s", syntax, r.decoder.InputOffset(), howToMake)
	case err != nil:
		return Plan{}, err
	}
	for i, change := range r.plan.Changes {
		if stored, drifted := r.stored[change.Address]; drifted {
			r.plan.Changes[i].Stored = stored
		}
	}
	return r.plan, nil
}

type reader struct {
	decoder *json.Decoder
	header  tfjson.Plan
	keys    map[string]bool
	stored  map[string]rewrite.Object
	plan    Plan
}

func (r *reader) readDocument() error {
	if opening, err := r.decoder.Token(); err != nil {
		return err
	} else if opening != json.Delim('{') {
		return errors.New("this JSON is not a plan; " + howToMake)
	}
	for r.decoder.More() {
		token, err := r.decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		r.keys[key] = true
		if err := r.readMember(key); err != nil {
			if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
				return fmt.Errorf("this JSON is not a plan: %s has a value of the wrong type at %q", key, mismatch.Field)
			}
			return err
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	if err := r.checkKind(); err != nil {
		return err
	}
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the plan's JSON; give one plan, with nothing from stderr")
	}
	return nil
}

func (r *reader) checkKind() error {
	switch {
	case r.keys["@level"] || r.keys["@message"]:
		return errors.New("these are the log lines of `plan -json`, not a plan; " + howToMake)
	case r.keys["lineage"] || r.keys["values"] || len(r.keys) == 1 && r.keys["format_version"]:
		return errors.New("this is state, not a plan; " + howToMake)
	case !r.keys["format_version"] || !r.keys["planned_values"] && !r.keys["resource_changes"]:
		return errors.New("this JSON is not a plan; " + howToMake)
	case r.header.Validate() != nil:
		return fmt.Errorf("the plan's format version %q is unknown; tfx reads %s", r.header.FormatVersion, tfjson.PlanFormatVersionConstraints)
	}
	return nil
}

// skipped takes any JSON value and keeps nothing.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

func (r *reader) readMember(key string) error {
	switch key {
	case "format_version":
		return r.decoder.Decode(&r.header.FormatVersion)
	case "errored":
		return r.decoder.Decode(&r.plan.Errored)
	case "resource_drift":
		return r.readChanges(key, func(drift Change) { r.stored[drift.Address] = drift.Before })
	case "resource_changes":
		return r.readChanges(key, func(change Change) { r.plan.Changes = append(r.plan.Changes, change) })
	default:
		return r.decoder.Decode(&skipped{})
	}
}

func (r *reader) readChanges(key string, add func(Change)) error {
	if opening, err := r.decoder.Token(); err != nil || opening == nil {
		return err
	} else if opening != json.Delim('[') {
		return fmt.Errorf("this JSON is not a plan: %s is not a list", key)
	}
	for r.decoder.More() {
		var change tfjson.ResourceChange
		if err := r.decoder.Decode(&change); err != nil {
			return err
		}
		if change.Change == nil || len(change.Change.Actions) == 0 || change.Address == "" || change.Type == "" {
			return fmt.Errorf("this JSON is not a plan: an entry of %s lacks its address, type or change", key)
		}
		if change.Mode == tfjson.DataResourceMode || change.DeposedKey != "" || !strings.HasPrefix(change.Type, "aws_") {
			continue
		}
		before, after := object(change.Change.Before, nil), object(change.Change.After, change.Change.AfterUnknown)
		tags := before.Get("tags")
		add(Change{
			Address:  change.Address,
			Resource: rewrite.Resource{Type: change.Type, Taggable: tags.Type().IsObjectType() || tags.IsNull()},
			Stored:   before, Before: before, After: after,
			Actions: change.Change.Actions, Importing: change.Change.Importing != nil,
		})
	}
	_, err := r.decoder.Token()
	return err
}
