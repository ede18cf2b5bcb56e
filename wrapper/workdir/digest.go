package workdir

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/dirhash"
	"golang.org/x/sys/unix"

	"tfx/wrapper/cache"
)

// settleTime covers file systems that keep times to the second, or to two: a
// file younger than this could change again without its times moving.
const settleTime = 2 * time.Second

// digest returns a package's h1: checksum. Hashing takes a second, so the
// result is kept for as long as no file in the package has been touched.
func digest(dir string, store cache.Cache) (string, error) {
	before, settled, err := fingerprint(dir)
	if err != nil {
		return "", err
	}
	if sum, ok := store.Get(before); ok {
		return string(sum), nil
	}
	sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return "", err
	}
	if after, _, err := fingerprint(dir); err == nil && settled && after == before {
		store.Put(before, []byte(sum))
	}
	return sum, nil
}

// fingerprint includes each file's ctime, which unlike its mtime cannot be put back.
func fingerprint(dir string) (key string, settled bool, err error) {
	names, err := dirhash.DirFiles(dir, "")
	if err != nil {
		return "", false, err
	}
	var text strings.Builder
	settled = true
	for _, name := range names {
		var stat unix.Stat_t
		if err := unix.Stat(filepath.Join(dir, name), &stat); err != nil {
			return "", false, err
		}
		fmt.Fprintf(&text, "%q %d %d %d %d %d\n", name, stat.Dev, stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano())
		settled = settled && time.Since(time.Unix(stat.Ctim.Unix())) > settleTime
	}
	return "h1\n" + text.String(), settled, nil
}
