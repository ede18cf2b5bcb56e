package rewrite

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// history drives the rules as Terraform does, through random events.
type history struct {
	*model
	t      *testing.T
	state  Object
	config Tags
	// rivals are further tag blocks with keys that config has too.
	rivals  Tags
	foreign Tags
	// ours are the keys that the configuration may use.
	ours   []string
	events []string
}

func (h *history) fatalf(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("%s\nmodel: %+v\nafter:\n%s", fmt.Sprintf(format, args...), *h.model, strings.Join(h.events, "\n"))
}

func (h *history) must(outcome Outcome, err error) Object {
	if err != nil {
		h.fatalf("%v", err)
	}
	return outcome.Value
}

func (h *history) session(run *Run) *Session {
	return run.NewSession(ProviderTags{Defaults: h.defaults}, h.model)
}

func (h *history) plan(session *Session) Change {
	config := h.object(h.config, nil, h.rivals)
	change := Change{Prior: h.state, Next: config.with(attrTagsAll, h.state.Get(attrTagsAll)), Config: config}
	change.Next = h.must(session.Plan(h.t.Context(), h.resource, h.model, change))
	return change
}

// refreshAndPlan reports whether the plan is empty.
func (h *history) refreshAndPlan(run *Run) bool {
	writes, session := h.writes, h.session(run)
	h.state = h.must(session.Read(h.t.Context(), h.resource, h.model, h.state))
	empty := h.plan(session).Next.equal(h.state)
	if h.writes != writes {
		h.fatalf("a plan wrote to AWS")
	}
	return empty
}

// apply reports whether it succeeded.
func (h *history) apply() bool {
	run := &Run{Applies: true, Workspace: h.model}
	if h.refreshAndPlan(run) {
		return true
	}
	session := h.session(run)
	change := h.plan(session)
	if change.Next.equal(h.state) {
		return true
	}
	outcome, err := session.Apply(h.t.Context(), h.resource, h.model, change)
	if !outcome.Value.IsNull() {
		h.state = outcome.Value
	}
	return err == nil && outcome.Failure == ""
}

func pick[T any](h *history, items []T) T { return items[h.random.IntN(len(items))] }

func (h *history) step() {
	key, value, target := pick(h, h.ours), pick(h, []string{"1", "2", ""}), h.random.IntN(len(h.targets))
	// An outside edit is drift only on a key that has been applied, and is still wanted.
	applied := h.site().tags(h.state).has(key) && h.defaults.overlaid(h.config).has(key)
	event := pick(h, []string{"set", "set", "unset", "default", "undefault", "rival", "drift", "delete", "foreign", "takeover", "refresh", "apply", "flaky"})
	h.events = append(h.events, fmt.Sprintf("%s key=%s value=%q target=%d", event, key, value, target))
	switch {
	case event == "set":
		h.config[key] = value
	case event == "unset":
		delete(h.config, key)
		delete(h.rivals, key)
	case event == "default" && h.hasDefaults():
		h.defaults[key] = value
	case event == "undefault":
		delete(h.defaults, key)
	case event == "rival" && h.site() == tagBlocks && h.config.has(key):
		h.rivals[key] = value
	case event == "drift" && applied:
		h.targets[target][key] = "drifted"
	case event == "delete" && applied:
		delete(h.targets[target], key)
	case event == "foreign":
		h.setForeign(fmt.Sprint("x", len(h.events)), value)
	case event == "takeover" && len(h.foreign) > 0:
		taken := pick(h, sortedKeys(h.foreign))
		delete(h.foreign, taken)
		h.config[taken], h.ours = value, append(h.ours, taken)
		h.converge()
	case event == "refresh":
		h.refreshAndPlan(&Run{Workspace: h.model})
	case event == "apply":
		h.converge()
	case event == "flaky":
		h.flaky = true
		h.apply()
		h.flaky = false
	}
	h.checkOthersUntouched()
}

func (h *history) setForeign(key, value string) {
	h.foreign[key] = value
	for _, tags := range h.targets {
		tags[key] = value
	}
}

func (h *history) checkOthersUntouched() {
	for key, value := range h.foreign {
		if slices.ContainsFunc(h.targets, func(tags Tags) bool { return !tags.holds(key, value) }) || h.site().tags(h.state).has(key) {
			h.fatalf("the foreign tag %s was changed, or is in state", key)
		}
	}
	if h.attached != nil && !maps.Equal(h.attached, Tags{"a": "theirs", "z": "theirs"}) {
		h.fatalf("the attached volume was changed")
	}
}

func (h *history) converge() {
	if !h.apply() {
		h.fatalf("the apply failed")
	}
	for _, live := range h.targets {
		want := h.defaults.overlaid(h.config).overlaid(h.foreign)
		for key, value := range h.rivals {
			if live.holds(key, value) {
				want[key] = value
			}
		}
		if !maps.Equal(live, want) {
			h.fatalf("tags are %q, want %q", live, want)
		}
	}
	if !h.refreshAndPlan(&Run{Workspace: h.model}) {
		h.fatalf("the second plan is not empty; state has %q", h.site().tags(h.state))
	}
}

func TestAnyHistoryConverges(t *testing.T) {
	const seeds, steps = 100, 40
	for _, resourceType := range []string{"aws_vpc", typeASG, typeInstance, typeCacheGroup} {
		t.Run(resourceType, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(seeds) {
				m := newModel(resourceType, rand.New(rand.NewPCG(seed, 0)))
				h := &history{
					model: m, t: t, state: m.object(nil, nil), config: Tags{}, rivals: Tags{}, foreign: Tags{},
					ours: []string{"a", "b", "c"}, events: []string{fmt.Sprint("seed ", seed)},
				}
				for range steps {
					h.step()
				}
				h.converge()
			}
		})
	}
}
