// Package environ edits a process environment without touching tfx's own.
package environ

import (
	"slices"
	"strings"
)

// Env is an environment in the form of os.Environ.
type Env []string

// Lookup returns a variable's value and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range e {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// With returns e with a variable set.
func (e Env) With(name, value string) Env { return append(e.Without(name), name+"="+value) }

// WithDefault returns e with a variable set, unless it is set already.
func (e Env) WithDefault(name, value string) Env {
	if _, set := e.Lookup(name); set {
		return e
	}
	return e.With(name, value)
}

// Without returns e with variables unset.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}
