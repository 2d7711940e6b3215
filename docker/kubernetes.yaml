# The sample on Kubernetes: a silo, two agents, and a job that controls one run. docs/cluster.md has the steps.
# Before you apply it, put in your image (three times), your scenario and its target. Keep --agents at most the agents' replicas.
apiVersion: v1
kind: Service
metadata:
  name: swarm-silo
spec:
  # Headless, since a silo must be joined by its pod's own address.
  clusterIP: None
  selector: {app: swarm, role: silo}
  ports:
    - {name: gateway, port: 30000}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: swarm-silo
spec:
  replicas: 1
  # Two silos without Redis would be two clusters, so the old one ends first.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: swarm, role: silo}
  template:
    metadata:
      labels: {app: swarm, role: silo}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 1654, fsGroup: 1654, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: silo
          image: swarm-agent
          args: ["silo", "--listen", "$(POD_IP)", "--key", "/key"]
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: gateway, containerPort: 30000}
          readinessProbe:
            tcpSocket: {port: gateway}
            periodSeconds: 2
          resources:
            requests: {cpu: 500m, memory: 256Mi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: key, mountPath: /key, readOnly: true}
      volumes:
        - name: key
          secret: {secretName: swarm-key, defaultMode: 0440}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: swarm-agent
spec:
  replicas: 2
  selector:
    matchLabels: {app: swarm, role: agent}
  template:
    metadata:
      labels: {app: swarm, role: agent}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 1654, fsGroup: 1654, seccompProfile: {type: RuntimeDefault}}
      # Longer than a run's own grace, so that a pod which is stopped still ends its part in good order.
      terminationGracePeriodSeconds: 45
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: swarm, role: agent}
      containers:
        - name: agent
          image: swarm-agent
          args: ["agent", "--join", "swarm-silo", "--key", "/key"]
          # There is no limit on CPU, since a throttled agent starts its iterations late.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: key, mountPath: /key, readOnly: true}
            - {name: results, mountPath: /results}
      volumes:
        - name: key
          secret: {secretName: swarm-key, defaultMode: 0440}
        - name: results
          emptyDir: {}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: swarm-results
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: swarm-run
spec:
  # A run that fails is a verdict, and must not be made again unasked.
  backoffLimit: 0
  template:
    metadata:
      labels: {app: swarm, role: controller}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 1654, fsGroup: 1654, seccompProfile: {type: RuntimeDefault}}
      terminationGracePeriodSeconds: 45
      containers:
        - name: controller
          image: swarm-agent
          args: ["run", "HttpGet", "--target", "http://backend/", "--rate", "10/s", "--duration", "1m",
                 "--join", "swarm-silo", "--key", "/key", "--agents", "2", "--join-timeout", "5m"]
          resources:
            requests: {cpu: 500m, memory: 256Mi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: key, mountPath: /key, readOnly: true}
            - {name: results, mountPath: /results}
      volumes:
        - name: key
          secret: {secretName: swarm-key, defaultMode: 0440}
        - name: results
          persistentVolumeClaim: {claimName: swarm-results}
