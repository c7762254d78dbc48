# Stock ROS 2 Jazzy with this workspace built in it, for amd64 and arm64. The context is the checkout.
FROM ros:jazzy-ros-base AS robot

WORKDIR /opt/rescue
# The manifests come first, so that an edit to the code does not install everything again.
COPY src/rescue_bringup/package.xml src/rescue_bringup/
COPY src/rescue_core/package.xml src/rescue_core/
COPY src/rescue_drivers/package.xml src/rescue_drivers/requirements.txt src/rescue_drivers/
COPY src/rescue_interfaces/package.xml src/rescue_interfaces/
COPY src/rescue_mapping/package.xml src/rescue_mapping/
COPY src/rescue_perception/package.xml src/rescue_perception/
COPY src/rescue_planner/package.xml src/rescue_planner/
COPY docker/constraints.txt docker/

# apt's OpenCV and SciPy were built against NumPy 1, so pip must keep it. apt's gpiozero
# always opens gpiochip4 on a Pi 5, which newer kernels call gpiochip0.
ENV PIP_BREAK_SYSTEM_PACKAGES=1 PIP_CONSTRAINT=/opt/rescue/docker/constraints.txt PIP_NO_CACHE_DIR=1
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc python3-dev python3-pip \
    && rosdep update --rosdistro jazzy \
    && rosdep install --from-paths src --ignore-src --default-yes --skip-keys rescue_sim \
    && pip install rosbags --requirement src/rescue_drivers/requirements.txt \
    && pip install --ignore-installed --no-deps gpiozero \
    && rm -rf /var/lib/apt/lists/*

COPY config config
COPY launch launch
COPY src src
RUN . /opt/ros/jazzy/setup.sh && colcon build --merge-install && rm -rf build log

# Compose runs it as the host's user, who has no home here.
ENV HOME=/tmp ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
COPY docker/entrypoint.sh /usr/local/bin/entrypoint
WORKDIR /team
ENTRYPOINT ["entrypoint"]
CMD ["rescue", "doctor"]

# For a laptop: adds the simulator's libraries, and RViz.
FROM robot AS desktop
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ros-jazzy-rviz2 \
    && pip install mujoco-core numba \
    && rm -rf /var/lib/apt/lists/*
ENV NUMBA_CACHE_DIR=/team/runs/.numba
CMD ["rescue", "play"]
