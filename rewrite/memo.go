package rewrite

import "sync"

// memo is a typed map that is safe for concurrent use. Its zero value is ready.
type memo[K comparable, V any] struct {
	items sync.Map
}

func (m *memo[K, V]) set(key K, value V) { m.items.Store(key, value) }

func (m *memo[K, V]) get(key K) (V, bool) {
	item, _ := m.items.Load(key)
	value, ok := item.(V)
	return value, ok
}

// take returns the value for key and forgets it.
func (m *memo[K, V]) take(key K) (V, bool) {
	item, _ := m.items.LoadAndDelete(key)
	value, ok := item.(V)
	return value, ok
}

// setIfAbsent returns the value that key ends up with.
func (m *memo[K, V]) setIfAbsent(key K, value V) V {
	item, _ := m.items.LoadOrStore(key, value)
	kept, _ := item.(V)
	return kept
}
