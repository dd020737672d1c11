# One node on SQLite. Settings go in .env beside this file.
name: wheelwatch

services:
  wheelwatch:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: wheelwatch
    pull_policy: build
    # Only its owner can read what `wheelwatch setup` saved.
    user: ${DATA_OWNER:?set it to the output of `id -u`}
    volumes:
      - type: bind
        source: ${DATA_FOLDER:-~/.local/share/wheelwatch}
        target: /data
    env_file:
      - path: .env
        required: false
    ports:
      - 127.0.0.1:8080:8080 # for your HTTPS proxy
    restart: unless-stopped
    stop_grace_period: 30s
    mem_limit: 2g
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
