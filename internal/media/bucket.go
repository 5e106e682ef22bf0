package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/secreturl"
)

const bucketTimeout = 5 * time.Second

// Bucket is Storage on an S3-compatible service.
type Bucket struct {
	client *minio.Client
	name   string
}

// OpenBucket connects to a bucket that exists, with the keys in its URL.
func OpenBucket(ctx context.Context, address string) (*Bucket, error) {
	parsed, ok := secreturl.Parse(address)
	if !ok || parsed.Scheme != "http" && parsed.Scheme != "https" || strings.Trim(parsed.Path, "/") == "" {
		return nil, errors.New("--s3-url must look like https://ACCESS_KEY:SECRET_KEY@HOST/BUCKET?region=REGION; " + secreturl.Hint)
	}
	bucket, err := connect(ctx, parsed, minio.BucketLookupAuto)
	// Some services take only BUCKET.HOST, and others only HOST/BUCKET. Nothing but their answer tells which.
	if _, refused := errors.AsType[minio.ErrorResponse](err); refused && net.ParseIP(parsed.Hostname()) == nil {
		if bucket, err := connect(ctx, parsed, minio.BucketLookupDNS); err == nil {
			return bucket, nil
		}
	}
	return bucket, err
}

func connect(ctx context.Context, address *url.URL, style minio.BucketLookupType) (*Bucket, error) {
	secret, _ := address.User.Password()
	client, err := minio.New(address.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(address.User.Username(), secret, ""),
		Secure: address.Scheme == "https", Region: address.Query().Get("region"), BucketLookup: style, MaxRetries: 2,
	})
	if err != nil {
		return nil, fmt.Errorf("--s3-url: %w", err)
	}
	name := strings.Trim(address.Path, "/")
	ctx, cancel := context.WithTimeout(ctx, bucketTimeout)
	defer cancel()
	exists, err := client.BucketExists(ctx, name)
	if err == nil && !exists {
		err = minio.ErrorResponse{Message: "no such bucket"}
	}
	if err != nil {
		return nil, fmt.Errorf("S3 bucket %s at %s: %w", name, address.Host, err)
	}
	return &Bucket{client: client, name: name}, nil
}

// Put stores an object.
func (b *Bucket) Put(ctx context.Context, name, contentType string, content []byte) error {
	_, err := b.client.PutObject(ctx, b.name, name, bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{ContentType: contentType})
	if err != nil {
		return fault.Outage(fmt.Errorf("S3: %w", err))
	}
	return nil
}

// PutStream stores an object in parts, of which one is in memory at a time.
func (b *Bucket) PutStream(ctx context.Context, name, contentType string, content io.Reader) error {
	const partBytes = 16 << 20 // S3 allows 10,000 parts.
	_, err := b.client.PutObject(ctx, b.name, name, content, -1, minio.PutObjectOptions{ContentType: contentType, PartSize: partBytes})
	if err != nil {
		return fault.Outage(fmt.Errorf("S3: %w", err))
	}
	return nil
}

// Open opens an object. Its first answer must come soon; the rest may take as long as ctx allows.
func (b *Bucket) Open(ctx context.Context, name string) (io.ReadSeekCloser, error) {
	probe, cancel := context.WithTimeout(ctx, bucketTimeout)
	defer cancel()
	_, err := b.client.StatObject(probe, b.name, name, minio.StatObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, fs.ErrNotExist
	}
	if err != nil {
		return nil, fault.Outage(fmt.Errorf("S3: %w", err))
	}
	return b.client.GetObject(ctx, b.name, name, minio.GetObjectOptions{})
}

// Delete removes an object. Some services, such as Google's, answer 404 if it is gone already.
func (b *Bucket) Delete(ctx context.Context, name string) error {
	err := b.client.RemoveObject(ctx, b.name, name, minio.RemoveObjectOptions{})
	if err != nil && minio.ToErrorResponse(err).Code != minio.NoSuchKey {
		return fault.Outage(fmt.Errorf("S3: %w", err))
	}
	return nil
}
