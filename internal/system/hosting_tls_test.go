package system

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

// This runs the binary, since a process reads its trusted authorities only once.
func TestSentinelOverTLS(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	testkit.NeedRealStores(t)
	program, err := daemon.Binary()
	require.NoError(t, err)
	authorities, database := t.TempDir(), testkit.NewMigratedDatabase(t)
	for _, host := range []string{"localhost", "127.0.0.1", "stranger.invalid"} {
		_, err := daemon.WriteCertificate(authorities, host)
		require.NoError(t, err)
	}
	offerTLS := func(host string) (port int, settings []string) {
		port, err := daemon.FreePort()
		require.NoError(t, err)
		file := filepath.Join(authorities, host+".pem")
		return port, []string{fmt.Sprint("tls-port ", port), "tls-cert-file " + file, "tls-key-file " + file, "tls-auth-clients no"}
	}

	// The Sentinel is reached as localhost, and announces its master as 127.0.0.1.
	for masterName, remedy := range map[string]string{"127.0.0.1": "", "localhost": "", "stranger.invalid": "announce-hostnames"} {
		masterPort, settings := offerTLS(masterName)
		master := closing(daemon.StartRedis(settings...))(t)
		port, settings := offerTLS("localhost")
		closing(daemon.StartWatcher(master, append(settings, fmt.Sprintf("sentinel monitor secure 127.0.0.1 %d 1", masterPort),
			"tls-replication yes", "tls-ca-cert-file "+filepath.Join(authorities, masterName+".pem"))...))(t)

		command := exec.CommandContext(t.Context(), program, "webhook-secret", "--database-url="+database,
			fmt.Sprintf("--redis-url=rediss+sentinel://localhost:%d?master_name=secure", port))
		command.Env = append(daemon.EnvWithoutSettings(), "SSL_CERT_DIR="+authorities, "SSL_CERT_FILE="+os.DevNull)
		said, err := command.CombinedOutput()
		assert.Equal(t, remedy == "", err == nil, "%s: %s", masterName, said)
		assert.Contains(t, string(said), remedy)
		assert.NotContains(t, string(said), "SSL_CERT_FILE")
	}
}
