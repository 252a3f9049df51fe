apiVersion: v2
name: iosweep
description: Sweeps of a Db2 storage model on Ray, with PostgreSQL, MLflow and a dashboard
type: application
version: 0.1.0
appVersion: 0.1.0
