package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"tfx/rewrite"
)

const valueMsgpack Field = 1

// UndecodableError is the panic of an attribute that does not fit its schema.
// It names the attribute and leaves out the value.
type UndecodableError struct{ Attribute string }

func (e UndecodableError) Error() string {
	return fmt.Sprintf("the value of %q does not fit the provider's schema", e.Attribute)
}

// encoded is an object whose attributes are decoded when first asked for.
type encoded struct {
	block  *Block
	whole  Message
	names  []string
	packed map[string][]byte

	mutex   sync.Mutex
	decoded map[string]cty.Value
}

var errNotAnObject = errors.New("the value is not a MessagePack object")

// Decode reads a DynamicValue. A missing one is null.
func (b *Block) Decode(value Message) (rewrite.Object, error) {
	if len(value) == 0 {
		return rewrite.Object{}, nil
	}
	packed := value.Get(valueMsgpack)
	reader := bytes.NewReader(packed)
	decoder := msgpack.NewDecoder(reader)
	count, err := decoder.DecodeMapLen()
	if err != nil {
		return rewrite.Object{}, errNotAnObject
	}
	if count < 0 {
		return rewrite.Object{}, nil
	}
	object := &encoded{block: b, whole: value, packed: map[string][]byte{}, decoded: map[string]cty.Value{}}
	for range count {
		name, err := decoder.DecodeString()
		start := len(packed) - reader.Len()
		if err != nil || decoder.Skip() != nil {
			return rewrite.Object{}, errNotAnObject
		}
		object.names = append(object.names, name)
		object.packed[name] = packed[start : len(packed)-reader.Len()]
	}
	return rewrite.NewObject(object), nil
}

func (e *encoded) Names() []string { return slices.Sorted(slices.Values(e.names)) }

func (e *encoded) Has(name string) bool { _, ok := e.packed[name]; return ok }

func (e *encoded) Attr(name string) cty.Value {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	value, ok := e.decoded[name]
	if !ok {
		valueType, err := e.block.typeOf(name)
		if err == nil {
			value, err = ctymsgpack.Unmarshal(e.packed[name], valueType)
		}
		if err != nil {
			panic(UndecodableError{name})
		}
		e.decoded[name] = value
	}
	return value
}

// Encode returns an object that Decode made, with its edits, as a DynamicValue.
func Encode(object rewrite.Object) (Message, error) {
	source, ok := object.Source().(*encoded)
	if !ok {
		null, err := msgpack.Marshal(nil)
		return Message{}.Plus(valueMsgpack, null), err
	}
	if len(object.Edits()) == 0 {
		return source.whole, nil
	}
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	err := encoder.EncodeMapLen(len(source.names))
	for _, name := range source.names {
		packed, packErr := source.pack(name, object.Edits())
		err = errors.Join(err, packErr, encoder.EncodeString(name))
		out.Write(packed)
	}
	return Message{}.Plus(valueMsgpack, out.Bytes()), err
}

func (e *encoded) pack(name string, edits rewrite.Attrs) ([]byte, error) {
	edited, ok := edits[name]
	if !ok {
		return e.packed[name], nil
	}
	valueType, err := e.block.typeOf(name)
	if err != nil {
		return nil, err
	}
	packed, err := ctymsgpack.Marshal(edited, valueType)
	if err != nil {
		return nil, UndecodableError{name}
	}
	return packed, nil
}
