package rewrite

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
)

// memberSet is the one mechanism for tags that are meant for objects without a
// resource of their own. A rule says which objects those are.
type memberSet struct {
	resourceType string
	site         site
	// list returns the members of resource with their live tags.
	list func(c *call, resource Object) ([]Member, error)
	// passes, if set, picks the resource's tags that members get.
	passes func(entry cty.Value) bool
	// receipt names a read-only attribute. Planning it unknown records, in the
	// plan itself, that tfx will write where the provider never would. Without
	// one, a change to the resource's tags is announcement enough.
	receipt string
	// copiedByAWS reports whether AWS passes a change on by itself, given time.
	copiedByAWS func(resource Object) bool
}

func (m memberSet) hooks() hooks {
	return hooks{matches: ofType(m.resourceType), read: m.read, plan: m.plan, apply: m.apply}
}

// lingering ends the value, in state, of a key that the resource has lost and
// its members have not. Once state forgets a key, its removal cannot be derived again.
const lingering = " (only on members)"

// tags returns the tags that o gives its members.
func (m memberSet) tags(c *call, o Object) Tags {
	tags, items := c.settings.managed(c.applying(m.site, o)), m.site.entries(o, m.site.configured())
	for key, value := range tags {
		tags[key] = strings.TrimSuffix(value, lingering)
		if m.passes != nil && !m.passes(items[key]) {
			delete(tags, key)
		}
	}
	return tags
}

// span returns the members' tags before and after a change. A tag that stays
// on the resource but stops being passed on is left where it is.
func (m memberSet) span(c *call, prior, planned Object) (before, after Tags) {
	before, after = m.tags(c, prior), m.tags(c, planned)
	stays := m.site.tags(planned)
	maps.DeleteFunc(before, func(key, _ string) bool { return stays.has(key) && !after.has(key) })
	return before, after
}

func (m memberSet) work(c *call, resource Object, before, after Tags) ([]Write, error) {
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	members, err := m.list(c, resource)
	if err != nil {
		return nil, err
	}
	return memberWork(c, members, before, after), nil
}

func (m memberSet) read(c *call, prior Object, next readFunc) (Result, error) {
	result, err := next(prior)
	if err != nil || result.unusable() {
		return result, err
	}
	gone, live := m.tags(c, prior), m.site.tags(result.Value)
	maps.DeleteFunc(gone, func(key, _ string) bool { return live.has(key) })
	left := sortedKeys(gone)
	if writes, err := m.work(c, result.Value, gone, nil); err == nil {
		left = filter(left, func(key string) bool {
			return slices.ContainsFunc(writes, func(w Write) bool { return slices.Contains(w.Remove, key) })
		})
	}
	result.Value = m.site.edit(m.site.copying(result.Value, prior, left), func(_ string, items entries) {
		for _, key := range left {
			if entry, ok := items[key]; ok {
				items[key] = m.site.withValue(entry, gone[key]+lingering)
			}
		}
	})
	return result, nil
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

func (m memberSet) plan(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	if err != nil || result.unusable() || !change.updates() || replaces(change, result) {
		return result, err
	}
	if c.approved {
		return m.replan(c, change.Prior, result), nil
	}
	before, after := m.span(c, change.Prior, result.Value)
	changes := !m.site.known(result.Value) || !maps.Equal(before, after) || m.hasLingering(change.Prior)
	writes, err := m.work(c, change.Prior, before, after)
	if err != nil {
		c.noteUnchecked(m.site, err)
	}
	if !changes && len(writes) == 0 {
		return result, nil
	}
	if !changes && !result.Value.has(m.carrier(result.Value)) {
		c.record(workFinding(Stranded, m.site, writes))
		return result, nil
	}
	if len(writes) > 0 {
		kind := Pending
		if changes && m.copiedByAWS != nil && m.copiedByAWS(change.Prior) && onlyFollows(writes, before, after) {
			kind = Following
		}
		c.record(workFinding(kind, m.site, writes))
	}
	c.run.announced.set(c.identity, true)
	result.Value = markUnknown(result.Value, m.receipt)
	if !changes {
		result.Value = markUnknown(result.Value, m.carrier(result.Value))
	}
	return result, nil
}

// onlyFollows reports whether writes hold nothing beyond the planned change.
func onlyFollows(writes []Write, before, after Tags) bool {
	return !slices.ContainsFunc(writes, func(w Write) bool {
		return slices.ContainsFunc(sortedKeys(w.Set), func(key string) bool { return before.holds(key, after[key]) })
	})
}

// replan handles the plan that Terraform repeats while it applies. That plan
// may leave unknown only what the approved one did.
func (m memberSet) replan(c *call, prior Object, result Result) Result {
	before, after := m.span(c, prior, result.Value)
	changes := !maps.Equal(before, after) || m.hasLingering(prior)
	if !changes {
		if writes, err := m.work(c, prior, before, after); err == nil && len(writes) == 0 {
			return result
		}
	}
	approved, announced := m.approvedPlan(c, prior, changes)
	if !announced {
		if changes {
			c.record(Finding{Kind: Unannounced, Where: m.site.String()})
		}
		return result
	}
	c.memberPlans.set(c.identity, result.Value)
	if !changes && prior.equal(result.Value) {
		result.Value = markUnknown(result.Value, approved)
	}
	return result
}

// approvedPlan reports whether the approved plan announced writes to members,
// and by leaving which attribute unknown.
func (m memberSet) approvedPlan(c *call, prior Object, changes bool) (unknown string, announced bool) {
	unknown = m.receipt
	if unknown == "" {
		if changes {
			return "", true
		}
		unknown = m.carrier(prior)
	}
	if !c.run.SavedPlan {
		_, announced = c.run.announced.get(c.identity)
		return unknown, announced
	}
	saved, err := c.run.Workspace.SavedPlan(c.ctx)
	return unknown, err == nil && !saved[c.identity].Next.Get(unknown).IsKnown()
}

func (m memberSet) lingeringKeys(state Object) []string {
	tags := m.site.tags(state)
	return filter(sortedKeys(tags), func(key string) bool { return strings.HasSuffix(tags[key], lingering) })
}

func (m memberSet) hasLingering(state Object) bool { return len(m.lingeringKeys(state)) > 0 }

func (m memberSet) apply(c *call, change Change, next changeFunc) (Result, error) {
	if change.creates() {
		return m.create(c, change, next)
	}
	prior := change.Prior
	change.Prior = m.site.hiding(prior, m.lingeringKeys(prior), change.Next)
	providerPlan, announced := c.memberPlans.take(c.identity)
	if !announced {
		return next(change)
	}
	for _, name := range []string{m.carrier(prior), m.receipt} {
		change.Next = change.Next.with(name, providerPlan.Get(name))
	}
	before, after := m.span(c, prior, change.Next)

	// Only the old value tells a member that follows the resource from one that
	// chose its own, and the provider's apply erases the record of it.
	if c.rule.OptIn {
		if err := m.sync(c, prior, before, after, 0); err != nil {
			return Result{}, err
		}
	}
	result, err := next(change)
	if err == nil && !result.unusable() {
		grace := time.Duration(0)
		if m.copiedByAWS != nil && m.copiedByAWS(prior) && !maps.Equal(before, after) {
			grace = copyGrace
		}
		err = m.sync(c, result.Value, before, after, grace)
	}
	if err != nil || result.Failure != "" {
		result.Value = m.site.copying(result.Value, prior, before.missingFrom(m.site.tags(result.Value)))
	}
	return result, err
}

// create reports failure as a warning: an error would taint a live resource.
func (m memberSet) create(c *call, change Change, next changeFunc) (Result, error) {
	result, err := next(change)
	// A plan file cannot show whether an opt-in rule was on when a create was planned.
	if err != nil || result.unusable() || c.rule.OptIn && c.run.SavedPlan {
		return result, err
	}
	c.label = result.Value.label()
	if err := m.sync(c, result.Value, nil, m.tags(c, change.Next), 0); err != nil {
		c.record(Finding{Kind: Unfinished, Where: m.site.String(), Cause: err.Error()})
	}
	return result, nil
}

const (
	copyGrace    = 10 * time.Second
	copyInterval = 2 * time.Second
)

// sync writes what the members still lack once grace has passed.
func (m memberSet) sync(c *call, resource Object, before, after Tags, grace time.Duration) error {
	for waited := time.Duration(0); ; waited += copyInterval {
		writes, err := m.work(c, resource, before, after)
		if err != nil {
			return err
		}
		if len(writes) == 0 || waited >= grace {
			return c.write(m.site, writes)
		}
		if err := c.cloud.Pause(c.ctx, copyInterval); err != nil {
			return err
		}
	}
}
