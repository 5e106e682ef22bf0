package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	secret, _ := parsed.User.Password()
	client, err := minio.New(parsed.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(parsed.User.Username(), secret, ""),
		Secure: parsed.Scheme == "https", Region: parsed.Query().Get("region"), MaxRetries: 2,
	})
	if err != nil {
		return nil, fmt.Errorf("--s3-url: %w", err)
	}
	bucket := &Bucket{client: client, name: strings.Trim(parsed.Path, "/")}
	ctx, cancel := context.WithTimeout(ctx, bucketTimeout)
	defer cancel()
	exists, err := bucket.client.BucketExists(ctx, bucket.name)
	if err == nil && !exists {
		err = errors.New("no such bucket")
	}
	if err != nil {
		return nil, fmt.Errorf("S3 bucket %s at %s: %w", bucket.name, parsed.Host, err)
	}
	return bucket, nil
}

// Put stores an object.
func (b *Bucket) Put(ctx context.Context, name, contentType string, content []byte) error {
	_, err := b.client.PutObject(ctx, b.name, name, bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{ContentType: contentType})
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

// Delete removes an object.
func (b *Bucket) Delete(ctx context.Context, name string) error {
	if err := b.client.RemoveObject(ctx, b.name, name, minio.RemoveObjectOptions{}); err != nil {
		return fault.Outage(fmt.Errorf("S3: %w", err))
	}
	return nil
}
