// Package cache keeps results that are slow to compute. It is disposable: any
// failure to read or write it is a miss, and changes only the speed.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tfx/wrapper/environ"
)

const (
	maxBytes   = 256 << 20
	maxEntries = 4096
	// An entry's time is that of its last use, to within this much.
	touchAfter = time.Hour
)

// Cache is a folder of entries. With an empty Dir it keeps nothing.
type Cache struct {
	Dir string
}

// Open returns the user's cache.
func Open(env environ.Env) Cache {
	dir := env.Get("TFX_CACHE_DIR")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return Cache{}
		}
		dir = filepath.Join(base, "tfx")
	}
	dir, _ = filepath.Abs(dir)
	return Cache{Dir: dir}
}

func (c Cache) entries() string { return filepath.Join(c.Dir, "entries") }

func (c Cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.entries(), hex.EncodeToString(sum[:]))
}

func checksum(key string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, data)
}

// Get returns the entry for key, if it is there and whole.
func (c Cache) Get(key string) ([]byte, bool) {
	if c.Dir == "" {
		return nil, false
	}
	path := c.path(key)
	stored, err := os.ReadFile(path)
	end := len(stored) - crc32.Size
	if err != nil || end < 0 || binary.BigEndian.Uint32(stored[end:]) != checksum(key, stored[:end]) {
		return nil, false
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > touchAfter {
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
	return stored[:end:end], true
}

// Put stores data under key, atomically.
func (c Cache) Put(key string, data []byte) {
	if c.Dir == "" || os.MkdirAll(c.entries(), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(c.entries(), "partial-")
	if err != nil {
		return
	}
	_, dataErr := file.Write(data)
	_, sumErr := file.Write(binary.BigEndian.AppendUint32(nil, checksum(key, data)))
	if errors.Join(dataErr, sumErr, file.Close()) != nil || os.Rename(file.Name(), c.path(key)) != nil {
		_ = os.Remove(file.Name())
	}
	c.evict()
}

// Size returns the size of all entries in bytes.
func (c Cache) Size() (size int64) {
	for _, info := range c.newestFirst() {
		size += info.Size()
	}
	return size
}

func (c Cache) newestFirst() []fs.FileInfo {
	listed, _ := os.ReadDir(c.entries())
	var infos []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

func (c Cache) evict() {
	var size int64
	for i, info := range c.newestFirst() {
		if size += info.Size(); size > maxBytes || i >= maxEntries {
			_ = os.Remove(filepath.Join(c.entries(), info.Name()))
		}
	}
}
