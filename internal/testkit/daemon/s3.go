package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 is a SeaweedFS server with one bucket.
type S3 struct {
	*Process
	// URL is as --s3-url takes it.
	URL string
}

// StartS3 returns once the bucket takes objects.
func StartS3() (*S3, error) {
	const key, secret, bucket = "tandian", "not-a-secret", "images"
	process, err := newProcess("weed")
	if err != nil {
		return nil, err
	}
	config := filepath.Join(process.Dir, "s3.json")
	process.args = []string{
		"server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir=" + process.Dir, "-master.volumeSizeLimitMB=16", "-master.telemetry=false",
		"-volume.max=100", "-s3", "-s3.config=" + config, "-s3.port.iceberg=0",
	}
	var port int
	for _, service := range []string{"master", "volume", "filer", "s3"} {
		for _, flag := range []string{"port.grpc", "port"} {
			if port, err = FreePort(); err != nil {
				return nil, errors.Join(err, process.Close())
			}
			process.args = append(process.args, fmt.Sprintf("-%s.%s=%d", service, flag, port))
		}
	}
	client, err := minio.New(loopback(port), &minio.Options{Creds: credentials.NewStaticV4(key, secret, ""), Region: "local", MaxRetries: 1})
	identities := fmt.Sprintf(`{"identities":[{"name":%q,"credentials":[{"accessKey":%[1]q,"secretKey":%q}],"actions":["Admin"]}]}`, key, secret)
	if err := errors.Join(err, os.WriteFile(config, []byte(identities), 0o600)); err != nil {
		return nil, errors.Join(err, process.Close())
	}
	process.ready = func(ctx context.Context) error {
		_ = client.MakeBucket(ctx, bucket, minio.MakeBucketOptions{}) // it may exist by now
		_, err := client.PutObject(ctx, bucket, "ready", strings.NewReader("."), 1, minio.PutObjectOptions{})
		return err
	}
	return &S3{Process: process, URL: fmt.Sprintf("http://%s:%s@%s/%s?region=local", key, secret, loopback(port), bucket)}, process.launch()
}
