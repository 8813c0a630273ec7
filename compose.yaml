# The console on PostgreSQL. It needs two secrets in .env: see "Docker" in docs/operating.md.
name: pawly

services:
  console:
    build: .
    restart: unless-stopped
    # Any of the console's other settings can go there too.
    env_file: .env
    environment:
      DATABASE_URL: postgresql://pawly_console@database/pawly
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
      PAWLY_SECRET: ${PAWLY_SECRET:?put it in .env}
    # Put a TLS proxy in front of it, rather than publish it more widely.
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["data:/data"]
    depends_on:
      database-role: { condition: service_completed_successfully }

  # Makes the console's role, which is no superuser, and exits.
  database-role:
    image: postgres:18
    command: ["psql", "--username=pawly", "--file=/console-role.sql"]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: ["socket:/var/run/postgresql", "./scripts/console-role.sql:/console-role.sql:ro,z"]
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      # The superuser.
      POSTGRES_USER: pawly
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    shm_size: 256mb
    volumes: ["database:/var/lib/postgresql", "socket:/var/run/postgresql"]
    healthcheck:
      # Over TCP, since the server that first makes the database listens only on a socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=pawly"]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
  socket:
