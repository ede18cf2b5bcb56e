package terraform

import (
	"context"
	"os"
	"sync"
	"time"

	"tfx/rewrite"
	"tfx/wrapper/planjson"
)

// Workspace answers the rules' questions about a run, asking Terraform at
// most once for each. It implements rewrite.Workspace.
type Workspace struct {
	Client Client
	// StateFile and PlanFile are those that the command line names, if any.
	StateFile, PlanFile string

	resources answer[[]rewrite.Stored]
	changes   answer[map[rewrite.Identity]rewrite.Change]
}

type answer[T any] struct {
	once  sync.Once
	value T
	err   error
}

const askTimeout = 5 * time.Minute

func (a *answer[T]) get(ctx context.Context, ask func(context.Context) (T, error)) (T, error) {
	a.once.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		a.value, a.err = ask(ctx)
	})
	return a.value, a.err
}

// Resources implements rewrite.Workspace.
func (w *Workspace) Resources(ctx context.Context) ([]rewrite.Stored, error) {
	return w.resources.get(ctx, func(ctx context.Context) ([]rewrite.Stored, error) {
		stored, err := w.readState(ctx)
		if err != nil {
			// An apply rewrites local state in place, so one read can catch it half written.
			return w.readState(ctx)
		}
		return stored, nil
	})
}

func (w *Workspace) readState(ctx context.Context) ([]rewrite.Stored, error) {
	read := func() ([]byte, error) { return w.Client.PullState(ctx) }
	if w.StateFile != "" {
		read = func() ([]byte, error) { return os.ReadFile(w.StateFile) }
	}
	data, err := read()
	if err != nil {
		return nil, err
	}
	return planjson.ReadState(data)
}

// SavedPlan implements rewrite.Workspace.
func (w *Workspace) SavedPlan(ctx context.Context) (map[rewrite.Identity]rewrite.Change, error) {
	return w.changes.get(ctx, func(ctx context.Context) (map[rewrite.Identity]rewrite.Change, error) {
		plan, err := w.Client.ShowPlan(ctx, w.PlanFile)
		changes := map[rewrite.Identity]rewrite.Change{}
		for change := range plan.Changes() {
			changes[change.Identity()] = rewrite.Change{Prior: change.Before, Next: change.After}
		}
		return changes, err
	})
}
