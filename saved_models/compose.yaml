# docker compose -f saved_models/compose.yaml up
services:
  serving:
    image: tensorflow/serving:2.19.1
    platform: linux/amd64 # There is no image for Arm.
    command:
      - --model_config_file=/models/models.config
      - --model_config_file_poll_wait_seconds=30
      # Without this, a server whose file has labels cannot restart.
      - --allow_version_labels_for_unavailable_models=true
      - --enable_batching=true
      - --batching_parameters_file=/models/batching.config
      - --monitoring_config_file=/models/monitoring.config
    environment:
      # Keeps freed buffers, which saves page faults on every request.
      TF_CPU_ALLOCATOR_USE_BFC: "true"
      # With the GPU image, this keeps its answers the same as Python's.
      NVIDIA_TF32_OVERRIDE: "0"
    # The server has no authentication, so only this machine may reach it.
    ports:
      - "127.0.0.1:8500:8500" # gRPC
      - "127.0.0.1:8501:8501" # REST
    volumes:
      - .:/models:ro
    restart: unless-stopped
