package cache

import (
	"errors"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestDamagedEntryIsAMiss(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	c.Put("key", []byte("value"))
	if got, ok := c.Get("key"); !ok || string(got) != "value" {
		t.Fatalf("got %q, %t", got, ok)
	}
	whole, err := os.ReadFile(c.path("key"))
	if err != nil {
		t.Fatal(err)
	}
	// A power cut leaves the start of an entry, and a careless copy another key's.
	for length := range len(whole) + 1 {
		key := map[bool]string{true: "key", false: "other"}[length < len(whole)]
		if err := os.WriteFile(c.path(key), whole[:length], 0o600); err != nil {
			t.Fatal(err)
		}
		if got, ok := c.Get(key); ok {
			t.Errorf("%d bytes under %s read as %q", length, key, got)
		}
	}
}

// A limit on the size of files stands in for the disk.
func TestFullDiskKeepsNothingHalfWritten(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	c.Put("key", []byte("old"))
	size := c.Size()
	var limit syscall.Rlimit
	if err := errors.Join(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max})); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit) })
	c.Put("key", make([]byte, 2<<20))
	if got, _ := c.Get("key"); string(got) != "old" || c.Size() != size {
		t.Errorf("the entry is %.10q, and the cache has %d bytes", got, c.Size())
	}
}

func TestOldestEntriesGoFirst(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	for age, key := range []string{"recent", "old"} {
		c.Put(key, nil)
		// Sparse, so the test writes next to nothing.
		if err := os.Truncate(c.path(key), maxBytes/2); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(c.path(key), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	c.Put("new", []byte("value"))
	_, recentErr := os.Stat(c.path("recent"))
	_, oldErr := os.Stat(c.path("old"))
	if recentErr != nil || oldErr == nil || c.Size() > maxBytes {
		t.Errorf("recent: %v, old: %v, size: %d", recentErr, oldErr, c.Size())
	}
}
