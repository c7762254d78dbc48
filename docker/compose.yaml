# One service for each job; docs/docker.md explains them. Settings go in docker/.env.
name: rescue

x-common: &common
  init: true
  stop_signal: SIGINT
  stop_grace_period: 15s
  user: ${HOST_UID:-1000}:${HOST_GID:-1000}

x-desktop: &desktop
  <<: *common
  image: rescue:desktop
  build: {context: .., dockerfile: docker/Dockerfile, target: desktop}
  environment:
    DISPLAY: ${RVIZ_DISPLAY:-${DISPLAY:-}}
    LIBGL_ALWAYS_SOFTWARE: "1"  # no graphics card is passed in
    WEBOTS_HOME: /opt/webots

services:
  simulation:
    <<: *desktop
    profiles: [simulation]
    volumes:
      - ..:/team
      - ${X11_SOCKETS:-/tmp/.X11-unix}:/tmp/.X11-unix:ro
    command: rescue play

  erebus:
    <<: *desktop
    profiles: [erebus]
    image: rescue:desktop-amd64
    platform: linux/amd64  # Webots' Linux library exists for nothing else
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes:
      - ..:/team
      - ${X11_SOCKETS:-/tmp/.X11-unix}:/tmp/.X11-unix:ro
      - type: bind
        source: ${WEBOTS_LINUX:-/usr/local/webots}
        target: /opt/webots
        read_only: true
        bind: {create_host_path: false}
    command: rescue erebus --url tcp://${WEBOTS_HOST:-host.docker.internal}:1234/Erebus_Bot

  robot:
    <<: *common
    profiles: [robot]
    image: rescue:robot
    build: {context: .., dockerfile: docker/Dockerfile, target: robot}
    restart: unless-stopped
    network_mode: host  # these two let ROS on the Pi itself, or on a laptop, see the topics
    ipc: host
    security_opt: [systempaths=unconfined]  # the chip libraries read the Pi's model in /sys/firmware
    devices:
      - /dev/i2c-1
      - /dev/i2c-3
      - ${GPIO_CHIP:-/dev/gpiochip0}
      - /dev/camera_left
      - /dev/camera_right
    group_add: ["${DIALOUT_GID:-20}", "${VIDEO_GID:-44}"]
    environment:
      HOME: /team
      ROS_LOG_DIR: /tmp/log
      ROS_AUTOMATIC_DISCOVERY_RANGE: ${ROS_AUTOMATIC_DISCOVERY_RANGE:-LOCALHOST}
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    volumes:
      - ~/rescue:/team/rescue
    command: rescue robot
