package helper

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// environmentOf reads the count of arguments, the program's path, padding, the
// arguments, and then the variables, which an empty string ends.
func environmentOf(pid int) ([]string, error) {
	const countBytes = 4
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < countBytes {
		return nil, errors.Join(err, errors.New("no arguments"))
	}
	_, rest, _ := strings.Cut(string(data[countBytes:]), "\x00")
	texts := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	variables := texts[min(int(binary.NativeEndian.Uint32(data)), len(texts)):]
	if end := slices.Index(variables, ""); end > 0 {
		return variables[:end], nil
	}
	return nil, errors.New("no variables")
}
