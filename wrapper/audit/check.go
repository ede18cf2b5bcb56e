package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tfx/rewrite"
	"tfx/wrapper/planjson"
)

// What a check makes of a finding.
const (
	Lost      rewrite.Kind = "lost"
	FalseDiff rewrite.Kind = "false-diff"
	Undecided rewrite.Kind = "undecided"
)

// Check runs the rules over a plan that Terraform made without them. Whatever
// the rules would have kept or suppressed, that plan deletes or shows.
func Check(ctx context.Context, plan planjson.Plan, policy rewrite.Policy) ([]Row, error) {
	if plan.Errored {
		return nil, errors.New("this plan failed, so it may leave out changes")
	}
	run := &rewrite.Run{Policy: policy}
	var rows []Row
	for change := range plan.Changes() {
		if change.Before.IsNull() || change.After.IsNull() || !rewrite.Covers(change.Resource) {
			continue
		}
		findings, err := replay(ctx, run.NewSession(rewrite.ProviderTags{}, offline{}), change)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", change.Address, err)
		}
		for _, finding := range findings {
			if finding, matters := judge(finding, change); matters {
				rows = append(rows, Row{change.Address, finding})
			}
		}
	}
	return tidy(rows), nil
}

func replay(ctx context.Context, session *rewrite.Session, change planjson.Change) ([]rewrite.Finding, error) {
	read, err := session.Read(ctx, change.Resource, recorded{change}, change.Stored)
	if err != nil {
		return nil, err
	}
	planned, err := session.Plan(ctx, change.Resource, recorded{change}, rewrite.Change{Prior: read.Value, Next: change.After, Config: change.After})
	return append(read.Findings, planned.Findings...), err
}

func judge(finding rewrite.Finding, change planjson.Change) (rewrite.Finding, bool) {
	switch finding.Kind {
	case rewrite.Kept, rewrite.Expected:
		finding.Kind, finding.Cause = Lost, "set outside Terraform, and deleted by this plan"
	case rewrite.Lost:
		finding.Kind, finding.Cause = Lost, "set outside Terraform, on an object that this plan replaces"
	case rewrite.Suppressed:
		finding.Kind = FalseDiff
		return finding, !change.Actions.NoOp()
	case rewrite.Removed:
		finding.Kind, finding.Cause = Undecided, "deleted, and in state already: a real removal, or a foreign tag that an earlier run stored"
	case rewrite.Unchecked:
		finding.Kind = Undecided
	default:
		return finding, false
	}
	return finding, true
}

// recorded answers for the provider with what the plan says that it answered.
type recorded struct{ change planjson.Change }

func (r recorded) Read(context.Context, rewrite.Object) (rewrite.Result, error) {
	return rewrite.Result{Value: r.change.Before}, nil
}

func (r recorded) Plan(context.Context, rewrite.Change) (rewrite.Result, error) {
	result := rewrite.Result{Value: r.change.After}
	if r.change.Actions.Replace() {
		result.Replace = r.change.Before.Source().Names()
	}
	return result, nil
}

func (recorded) Apply(context.Context, rewrite.Change) (rewrite.Result, error) {
	return rewrite.Result{}, errors.ErrUnsupported
}

// offline is AWS out of reach.
type offline struct{}

var (
	errNoVolumes = errors.New("a plan does not show which volume has which tag")
	errNoMembers = errors.New("a plan does not show the tags of members")
)

func (offline) Volumes(context.Context, rewrite.Access, string) ([]rewrite.Volume, error) {
	return nil, errNoVolumes
}

func (offline) Members(context.Context, rewrite.Access, rewrite.MemberKind, string) ([]rewrite.Member, error) {
	return nil, errNoMembers
}

func (offline) DefaultObjectTags(context.Context, rewrite.Access, rewrite.DefaultObject, map[string]string) (rewrite.Tags, error) {
	return nil, errors.ErrUnsupported
}

func (offline) Write(context.Context, rewrite.Access, []rewrite.Write) error {
	return errors.ErrUnsupported
}

func (offline) Pause(context.Context, time.Duration) error { return errors.ErrUnsupported }
