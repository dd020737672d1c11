# Two replicas on your PostgreSQL. Set the image, create the Secret "wheelwatch"
# with the keys credentials.json and database-url, and route HTTPS to the Service.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wheelwatch
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: wheelwatch
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wheelwatch
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # The Service's variables would start with WHEELWATCH_ too.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: wheelwatch
          image: registry.example/wheelwatch:dev
          env:
            - name: WHEELWATCH_METRICS_LISTEN
              value: ":9090"
            - name: WHEELWATCH_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: wheelwatch
                  key: database-url
          ports:
            - name: http
              containerPort: 8080
            - name: metrics
              containerPort: 9090
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            preStop: # lets the Service stop sending webhooks first
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: credentials, mountPath: /data/credentials.json, subPath: credentials.json, readOnly: true}
      volumes:
        - name: data # only the cache
          emptyDir: {sizeLimit: 4Gi}
        - name: tmp
          emptyDir: {}
        - name: credentials
          secret:
            secretName: wheelwatch
            defaultMode: 0440
---
apiVersion: v1
kind: Service
metadata:
  name: wheelwatch
spec:
  selector:
    app.kubernetes.io/name: wheelwatch
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: wheelwatch
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: wheelwatch
