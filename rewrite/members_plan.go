package rewrite

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// memberPlan is what the approved plan lets an apply write to members.
type memberPlan struct {
	// provider is the provider's own plan, without tfx's unknowns.
	provider Object
	// repairs is whether writes may go beyond the planned change of tags.
	repairs bool
}

// carrier returns the attribute whose being unknown makes Terraform plan an
// update when the resource's tags stay the same.
func (m memberSet) carrier(o Object) string {
	switch {
	case m.site != topLevel:
		return m.receipt
	case o.has(attrTagsAll):
		return attrTagsAll
	default:
		return attrTags
	}
}

func markUnknown(planned Object, name string) Object {
	return planned.with(name, cty.UnknownVal(planned.Get(name).Type()))
}

// changes reports whether planned changes the tags that members get, given their span.
func (m memberSet) changes(prior, planned Object, before, after Tags) bool {
	return !m.site.known(planned) || !maps.Equal(before, after) || !slices.Equal(m.lingeringKeys(prior), m.lingeringKeys(planned))
}

// repairedKeys returns the keys that writes set although the resource's own value stays.
func repairedKeys(writes []Write, before, after Tags) []string {
	return filter(sortedKeys(after), func(key string) bool {
		return before.holds(key, after[key]) && slices.ContainsFunc(writes, func(w Write) bool { return w.Set.has(key) })
	})
}

func (m memberSet) plan(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || !change.updates() || replaces(change, result) {
		return result, err
	}
	if c.approved {
		return m.replan(c, change.Prior, result), nil
	}
	before, after := m.span(c, change.Prior, result.Value)
	changes, carrier := m.changes(change.Prior, result.Value, before, after), m.carrier(result.Value)
	writes, err := m.work(c, change.Prior, before, after)
	if err != nil {
		c.noteUnchecked(m.site, err)
	}
	repaired, kind := repairedKeys(writes, before, after), Pending
	switch {
	case !changes && len(repaired) == 0:
		return result, nil
	case !changes && !result.Value.has(carrier):
		c.record(workFinding(Stranded, m.site, writes))
		return result, nil
	case !changes:
		result.Value = markUnknown(result.Value, carrier)
	case m.receipt == "":
		// Only the repaired keys become unknown, so that the change itself stays readable.
		result.Value = m.site.edit(result.Value, func(slot string, items entries) {
			for _, key := range when(slot == carrier, repaired) {
				items[key] = cty.UnknownVal(cty.String)
			}
		})
	}
	if len(repaired) == 0 && m.awsCopies(change.Prior) {
		kind = Following
	}
	if len(writes) > 0 {
		c.record(workFinding(kind, m.site, writes))
	}
	c.run.announced.set(c.identity, m.receipt != "" || len(repaired) > 0)
	result.Value = markUnknown(result.Value, m.receipt)
	return result, nil
}

// replan handles the plan that Terraform repeats while it applies. That plan
// may leave unknown only what the approved one did.
func (m memberSet) replan(c *call, prior Object, result Result) Result {
	before, after := m.span(c, prior, result.Value)
	changes, record := m.changes(prior, result.Value, before, after), cmp.Or(m.receipt, m.carrier(prior))
	// Reading the approved plan is costly, and needless if no write depends on it.
	depends := changes && m.receipt != ""
	if !depends {
		writes, err := m.work(c, prior, before, after)
		depends = err != nil || len(repairedKeys(writes, before, after)) > 0
	}
	announced := depends && c.announces(record)
	switch {
	case announced || changes && m.receipt == "":
		c.memberPlans.set(c.identity, memberPlan{provider: result.Value, repairs: announced})
		if prior.equal(result.Value) {
			result.Value = markUnknown(result.Value, record)
		}
	case changes:
		c.record(Finding{Kind: Unannounced, Where: m.site.String()})
	}
	return result
}

// announces reports whether the approved plan recorded writes to members by leaving an attribute unknown.
func (c *call) announces(attribute string) bool {
	if !c.run.SavedPlan {
		announced, _ := c.run.announced.get(c.identity)
		return announced
	}
	saved, err := c.run.Workspace.SavedPlan(c.ctx)
	return err == nil && !saved[c.identity].Next.Get(attribute).IsWhollyKnown()
}
