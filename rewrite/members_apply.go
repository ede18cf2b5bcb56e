package rewrite

import (
	"maps"
	"slices"
	"time"
)

func (m memberSet) apply(c *call, change Change, next changeFunc) (Result, error) {
	if change.creates() {
		return m.create(c, change, next)
	}
	approved, announced := c.memberPlans.take(c.identity)
	if announced {
		for _, name := range []string{m.carrier(change.Prior), m.receipt} {
			change.Next = change.Next.with(name, approved.provider.Get(name))
		}
	}
	// The provider must neither delete nor write a key that the resource does not have.
	// ignore_changes keeps one in the plan.
	applyOwn := func() (Result, error) {
		stays := m.lingeringKeys(change.Next)
		result, err := next(Change{
			Prior:  m.site.hiding(change.Prior, m.lingeringKeys(change.Prior), change.Next),
			Next:   m.site.hiding(change.Next, stays, change.Next),
			Config: change.Config,
		})
		result.Value = m.site.copying(result.Value, change.Next, stays)
		return result, err
	}
	if !announced {
		return applyOwn()
	}
	before, after := m.span(c, change.Prior, change.Next)
	if !approved.repairs {
		changed := slices.Concat(before.differingFrom(after), after.differingFrom(before))
		before, after = before.only(changed), after.only(changed)
	}
	if m.writesFirst {
		if err := m.sync(c, change.Prior, before, after, 0); err != nil {
			return Result{}, err
		}
	}
	result, err := applyOwn()
	if err == nil && !result.unusable() {
		copying := m.awsCopies(change.Prior) && !maps.Equal(before, after)
		err = m.sync(c, result.Value, before, after, when(copying, copyGrace))
	}
	if err != nil || result.Failure != "" {
		result.Value = m.site.copying(result.Value, change.Prior, before.missingFrom(m.site.tags(result.Value)))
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
