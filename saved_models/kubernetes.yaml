# TF Serving on Kubernetes. docs/deployment.md explains it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: entailment
spec:
  selector:
    matchLabels: {app: entailment}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: entailment}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8501"
        prometheus.io/path: /metrics
    spec:
      nodeSelector: {kubernetes.io/arch: amd64}
      containers:
        - name: serving
          image: tensorflow/serving:2.19.1
          args:
            - --model_config_file=/models/models.config
            - --model_config_file_poll_wait_seconds=30
            - --allow_version_labels_for_unavailable_models=true
            - --enable_batching=true
            - --batching_parameters_file=/models/batching.config
            - --monitoring_config_file=/models/monitoring.config
            # Match the CPU request. The default is the whole node's cores.
            - --tensorflow_inter_op_parallelism=2
            # These models' ops are too small to split between threads.
            - --tensorflow_intra_op_parallelism=1
          env:
            - {name: TF_CPU_ALLOCATOR_USE_BFC, value: "true"}
            - {name: NVIDIA_TF32_OVERRIDE, value: "0"}
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: rest, containerPort: 8501}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 2Gi}
          # Unlike the status page, metadata fails while no version is loaded.
          startupProbe:
            httpGet: {path: /v1/models/deiste_scitail/metadata, port: rest}
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /v1/models/deiste_scitail/metadata, port: rest}
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: {port: grpc}
          lifecycle:
            preStop:
              # Lets the Service stop sending requests first.
              exec: {command: [sleep, "10"]}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: saved-models, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: entailment
spec:
  selector: {app: entailment}
  ports:
    - {name: grpc, port: 8500, targetPort: grpc}
    - {name: rest, port: 8501, targetPort: rest}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: entailment
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: entailment}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
