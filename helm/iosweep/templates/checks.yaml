{{- /* Only a real cluster lists kinds, so rendering without one does not ask for the operator. */ -}}
{{- if and (.Capabilities.APIVersions.Has "apps/v1/Deployment") (not (.Capabilities.APIVersions.Has "ray.io/v1/RayJob")) -}}
{{- fail "The KubeRay operator is not installed: this cluster has no RayJob (ray.io/v1). Install KubeRay 1.5.1 or later, then this chart." -}}
{{- end -}}

{{- $_ := required "image.repository is required: the image built from iosweep's Dockerfile." .Values.image.repository -}}
{{- $_ := required "image.tag is required: the tag of the image built from iosweep's Dockerfile." .Values.image.tag -}}

{{- if and .Values.externalDatabase.existingSecret .Values.postgresql.existingSecret -}}
{{- fail "externalDatabase.existingSecret and postgresql.existingSecret are both set. The second is for the chart's own PostgreSQL: set one." -}}
{{- end -}}

{{- with .Values.nightly -}}
{{- if and .existingConfigMap .files -}}
{{- fail "nightly.files and nightly.existingConfigMap are both set: set one." -}}
{{- end -}}
{{- if and .existingConfigMap (not .specs) -}}
{{- fail "nightly.specs is empty: list the files of nightly.existingConfigMap that are to be run." -}}
{{- end -}}
{{- end -}}

{{- if .Values.ingress.enabled -}}
{{- with .Values.ingress -}}
{{- if not (or .authAnnotations .allowUnauthenticated) -}}
{{- fail "ingress.enabled would open the dashboard and MLflow to anyone: neither has a login. Set ingress.authAnnotations, or ingress.allowUnauthenticated=true." -}}
{{- end -}}
{{- if not (or .dashboardHost .mlflowHost) -}}
{{- fail "ingress.enabled needs ingress.dashboardHost, ingress.mlflowHost or both." -}}
{{- end -}}
{{- if and .dashboardHost (not $.Values.dashboard.enabled) -}}
{{- fail "ingress.dashboardHost is set, but dashboard.enabled is false." -}}
{{- end -}}
{{- end -}}
{{- end -}}
