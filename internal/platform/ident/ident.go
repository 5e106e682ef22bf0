// Package ident turns row IDs into the API's opaque IDs and back.
//
// An ID is its row's number, encrypted with the site's secret. Nobody can guess
// or count through them, so a made-up ID is refused without any look-up.
package ident

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"
)

// Kind is the type of thing that an ID names, and its readable prefix.
type Kind string

// Kinds have at most eight letters, which fill the block beside the number.
const (
	Site     Kind = "site"
	Viewer   Kind = "viewer"
	User     Kind = "user"
	ShopType Kind = "type"
	Shop     Kind = "shop"
	Blog     Kind = "blog"
	Comment  Kind = "comment"
	Voucher  Kind = "voucher"
	Seckill  Kind = "seckill"
	Order    Kind = "order"

	Notification Kind = "notice"
	Report       Kind = "report"
	ShopReply    Kind = "reply"
	ShopRequest  Kind = "request"
)

const signatureSize = 12

var text = base64.RawURLEncoding.Strict()

// Codec holds one site's keys.
type Codec struct {
	block   cipher.Block
	signing []byte
}

// New derives the keys from the site's secret.
func New(secret []byte) *Codec {
	derive := func(purpose string) []byte { return sign(secret, []byte(purpose)) }
	block, _ := aes.NewCipher(derive("id")) // a SHA-256 sum is a valid key
	return &Codec{block: block, signing: derive("signature")}
}

// KindOf returns the kind that an ID claims to be.
func KindOf(id string) Kind {
	kind, _, _ := strings.Cut(id, "_")
	return Kind(kind)
}

// Encode returns the ID of a row.
func (c *Codec) Encode(kind Kind, row int64) string {
	var block [aes.BlockSize]byte
	copy(block[:8], kind)
	binary.BigEndian.PutUint64(block[8:], uint64(row))
	c.block.Encrypt(block[:], block[:])
	return join(kind, block[:])
}

// Decode returns 0, which names no row, for all but a true ID of this kind.
func (c *Codec) Decode(kind Kind, id string) int64 {
	block := split(kind, id)
	if len(block) != aes.BlockSize {
		return 0
	}
	c.block.Decrypt(block, block)
	var want [8]byte
	copy(want[:], kind)
	if [8]byte(block) != want {
		return 0
	}
	return int64(binary.BigEndian.Uint64(block[8:]))
}

// Sign returns an ID that carries several numbers, for a thing that may have no row yet.
func (c *Codec) Sign(kind Kind, numbers ...int64) string {
	var body []byte
	for _, number := range numbers {
		body = binary.AppendVarint(body, number)
	}
	return join(kind, append(body, c.signature(kind, body)...))
}

// Verify returns the numbers that Sign was given, or nil.
func (c *Codec) Verify(kind Kind, id string) []int64 {
	signed := split(kind, id)
	if len(signed) < signatureSize {
		return nil
	}
	body := signed[:len(signed)-signatureSize]
	if !hmac.Equal(signed[len(body):], c.signature(kind, body)) {
		return nil
	}
	var numbers []int64
	for len(body) > 0 {
		number, size := binary.Varint(body)
		numbers, body = append(numbers, number), body[size:]
	}
	return numbers
}

func (c *Codec) signature(kind Kind, body []byte) []byte {
	return sign(c.signing, append([]byte(kind), body...))[:signatureSize]
}

func sign(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}

func join(kind Kind, body []byte) string {
	id := append(make([]byte, 0, 96), kind...)
	return string(text.AppendEncode(append(id, '_'), body))
}

func split(kind Kind, id string) []byte {
	encoded, ok := strings.CutPrefix(id, string(kind)+"_")
	body, err := text.DecodeString(encoded)
	// The decoder skips line breaks, which would give one thing many IDs.
	if !ok || err != nil || text.EncodedLen(len(body)) != len(encoded) {
		return nil
	}
	return body
}
