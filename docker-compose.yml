# Settings go in a file named .env beside this one, such as TANDIAN_ADMIN_PHONES
# and TANDIAN_SMS_WEBHOOK_URL. Set POSTGRES_PASSWORD there before the first start.
services:
  tandian:
    build: { context: ., args: [GOPROXY] }
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    env_file: [{ path: .env, required: false }]
    environment:
      DATABASE_URL: postgres://tandian@postgres/tandian?sslmode=disable
      # The password stays out of the URL, where a / or # would need percent-encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:-tandian}
      REDIS_URL: redis://redis:6379
      # Only this host reaches the port, and a proxy on it arrives from Docker's network, or Docker Desktop's.
      TANDIAN_TRUSTED_PROXIES: ${TANDIAN_TRUSTED_PROXIES:-172.16.0.0/12,192.168.65.0/24}
    volumes: [images:/data]
    stop_grace_period: 20s
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 10s
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: tandian
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-tandian}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tandian]
      interval: 5s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It saves nothing, since it is rebuilt from PostgreSQL.
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, volatile-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  images:
  postgres:
