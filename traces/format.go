package traces

// FormatVersion is the version of the trace format that this build writes.
const FormatVersion = 1

const (
	magic = "fogwar-trace"

	headerRecord = "header"
	blockRecord  = "events"
	footerRecord = "footer"
	zstdCodec    = "zstd"

	// MaxRecordBytes bounds a record, and so the input files of a scenario taken together.
	MaxRecordBytes = 512 << 20
	maxBlockEvents = 1 << 16
)

// Header opens a trace. It holds all that is needed to simulate the run again.
type Header struct {
	Format   int64             `msgpack:"format"`
	Build    string            `msgpack:"build"`
	Name     string            `msgpack:"name"`
	Seed     int64             `msgpack:"seed"`
	Scenario string            `msgpack:"scenario"` // the key in Files of the scenario itself
	Files    map[string][]byte `msgpack:"files"`    // every file that loading it read
	Sets     []string          `msgpack:"sets"`     // KEY=VALUE, laid over it
	Settings string            `msgpack:"settings"` // the result as JSON, with defaults filled in
	Taken    []string          `msgpack:"taken"`    // decisions that an external agent took in place of the scenario's own
	Optional bool              `msgpack:"optional"` // whether optional events were recorded
}

// storedBlock is a Block on disk.
type storedBlock struct {
	Count   int64                   `msgpack:"count"`
	Types   []Type                  `msgpack:"types"` // those declared since the last block
	Columns map[string]storedColumn `msgpack:"columns"`
}

// storedColumn holds Count little-endian values of Width bytes, each to be added to Base.
type storedColumn struct {
	Width int64  `msgpack:"width"`
	Base  int64  `msgpack:"base"`
	Data  []byte `msgpack:"data"`
}
