# Adds PostgreSQL: docker compose -f compose.yaml -f compose.postgres.yaml up -d
services:
  wheelwatch:
    environment:
      WHEELWATCH_DATABASE_URL: postgres://wheelwatch@postgres/wheelwatch?sslmode=disable
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose one}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: wheelwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wheelwatch]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  postgres:
