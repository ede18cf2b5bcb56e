package rewrite

import "context"

// Resource describes a resource type.
type Resource struct {
	Type string
	// Taggable is whether `tags` is an optional, non-computed map of strings.
	Taggable bool
}

// Change is the input of a plan or an apply.
type Change struct {
	Prior Object
	// Next is the proposed state in a plan and the planned state in an apply.
	Next   Object
	Config Object
}

func (c Change) creates() bool { return c.Prior.IsNull() && !c.Next.IsNull() }

func (c Change) updates() bool { return !c.Prior.IsNull() && !c.Next.IsNull() }

// Result is the provider's answer, as the rules have left it.
type Result struct {
	Value Object
	// Failure is the provider's own error, if it reported one.
	Failure string
	// Replace names the attributes whose change replaces the resource.
	Replace []string
	// Lenient asks Terraform to accept a value that differs from the
	// configuration or the plan, as it does for every SDK resource.
	Lenient bool
	// Reply is the rest of the answer, which rules only pass on. It is nil if
	// the provider was not called.
	Reply []byte
}

// unusable reports whether there is no value to work on.
func (r Result) unusable() bool { return r.Failure != "" || r.Value.IsNull() }

// Provider is the real provider, bound to one resource.
type Provider interface {
	Read(ctx context.Context, state Object) (Result, error)
	Plan(ctx context.Context, change Change) (Result, error)
	Apply(ctx context.Context, change Change) (Result, error)
}
