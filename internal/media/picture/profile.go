package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"slices"
)

// These are far more than a camera's or a screen's profile takes.
const (
	maxProfile = 1 << 20
	maxTags    = 100
)

// embeddedProfile returns a file's ICC profile, or nil. The colour library has readers for this, but they allocate
// whatever a file claims to need.
func embeddedProfile(file []byte, format string) []byte {
	switch format {
	case "jpeg":
		return jpegProfile(file)
	case "png":
		return pngProfile(file)
	default:
		return webpChunk(file, "ICCP")
	}
}

func jpegProfile(file []byte) []byte {
	var numbered [256][]byte
	for part := range segments(file) {
		if part.marker == startOfScan {
			break
		}
		// A chunk begins with its number and the count of chunks.
		chunk, ok := bytes.CutPrefix(part.body, []byte("ICC_PROFILE\x00"))
		if ok && part.marker == profileChunk && len(chunk) > 2 {
			numbered[chunk[0]] = chunk[2:]
		}
	}
	return slices.Concat(numbered[:]...)
}

func pngProfile(file []byte) []byte {
	// Around a chunk's content are its length, its kind and a checksum.
	const signature, framing = 8, 12
	for rest := file[signature:]; len(rest) >= framing; {
		length := int(binary.BigEndian.Uint32(rest))
		if length > len(rest)-framing {
			break
		}
		if string(rest[4:8]) == "iCCP" {
			// The profile's name ends with a zero, and another names the compression.
			_, packed, _ := bytes.Cut(rest[8:8+length], []byte{0, 0})
			unpacked, err := zlib.NewReader(bytes.NewReader(packed))
			if err != nil {
				break
			}
			profile, _ := io.ReadAll(io.LimitReader(unpacked, maxProfile)) // A short one fails to parse.
			return profile
		}
		rest = rest[length+framing:]
	}
	return nil
}

const (
	profileHeader = 128
	tagEntry      = 12
)

// A profile pads the name of its colour space to four bytes.
const rgbSpace, greySpace = "RGB ", "GRAY"

// curveTags are the tags that describe each colour space without look-up tables.
var curveTags = map[string][]string{rgbSpace: {"rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC"}, greySpace: {"kTRC"}}

// readProfile returns a profile's colour space and its tags. A tag that lies outside the profile is left out.
func readProfile(profile []byte) (space string, tags map[string][]byte) {
	const colourSpaceAt = 16
	if len(profile) < profileHeader+4 {
		return "", nil
	}
	index := profile[profileHeader+4:]
	count := min(number(profile[profileHeader:]), len(index)/tagEntry, maxTags)
	tags = map[string][]byte{}
	for row := range slices.Chunk(index[:tagEntry*count], tagEntry) {
		if offset, size := number(row[4:]), number(row[8:]); offset+size <= len(profile) && size <= maxProfile {
			tags[string(row[:4])] = profile[offset : offset+size]
		}
	}
	return string(profile[colourSpaceAt:][:4]), tags
}

// curveProfile copies a profile's primaries and curves into a new one, or returns nil if they are not all there. The
// colour library trusts the sizes that a profile states, so it gets only these, checked.
func curveProfile(profile []byte) []byte {
	space, tags := readProfile(profile)
	wanted := curveTags[space]
	if wanted == nil {
		return nil
	}
	head := binary.BigEndian.AppendUint32(bytes.Clone(profile[:profileHeader]), uint32(len(wanted)))
	var body []byte
	for _, name := range wanted {
		tag := tags[name]
		if len(tag) < 12 || !slices.Contains([]string{"XYZ ", "para", "curv"}, string(tag[:4])) {
			return nil
		}
		if string(tag[:4]) == "curv" && 12+2*number(tag[8:]) > len(tag) {
			return nil
		}
		head = binary.BigEndian.AppendUint32(append(head, name...), uint32(profileHeader+4+tagEntry*len(wanted)+len(body)))
		head = binary.BigEndian.AppendUint32(head, uint32(len(tag)))
		body = append(body, tag...)
	}
	return append(head, body...)
}

// needsTables is true of a profile that describes its colours by look-up tables alone, as every CMYK one does.
func needsTables(profile []byte) bool {
	space, tags := readProfile(profile)
	_, hasTables := tags["A2B0"]
	return space == "CMYK" || hasTables && curveProfile(profile) == nil
}

func number(from []byte) int { return int(binary.BigEndian.Uint32(from)) }
