package provider

import (
	"errors"
	"sync"
)

// Pool holds the processes of one provider. Calls that need no configuration
// share a process. Each Configure gets its own, as it does under Terraform:
// a shared one would keep stale credentials, and mix up aliases.
type Pool struct {
	start func() (*Process, error)

	mutex  sync.Mutex
	spare  func() (*Process, error)
	all    []func() (*Process, error)
	closed bool
}

// NewPool returns a pool of the processes that start makes.
func NewPool(start func() (*Process, error)) *Pool { return &Pool{start: start} }

// Shared returns a process that has not been configured.
func (p *Pool) Shared() (*Process, error) { return p.next(false)() }

// Take returns a process that has not been configured, for the caller alone.
func (p *Pool) Take() (*Process, error) { return p.next(true)() }

func (p *Pool) next(take bool) func() (*Process, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return func() (*Process, error) { return nil, errors.New("the run has ended") }
	}
	if p.spare == nil {
		p.spare = sync.OnceValues(p.start)
		p.all = append(p.all, p.spare)
	}
	spare := p.spare
	if take {
		p.spare = nil
	}
	return spare
}

// Close ends every process, those still starting included.
func (p *Pool) Close() {
	p.mutex.Lock()
	p.closed = true
	all := p.all
	p.mutex.Unlock()
	var group sync.WaitGroup
	for _, started := range all {
		group.Go(func() {
			if process, err := started(); err == nil {
				process.Stop()
			}
		})
	}
	group.Wait()
}
