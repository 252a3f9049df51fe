"""Sends a night's report to MLflow and to the webhook. A failure of either changes no verdict."""

import logging

from iosweep.analysis.regression.report import Report
from iosweep.errors import ServiceError
from iosweep.nightly.junit import junit
from iosweep.nightly.markdown import markdown
from iosweep.nightly.webhook import Webhook, is_news
from iosweep.store import Store
from iosweep.tracking import attach, tag

VERDICT_TAG = "iosweep.verdict"

_logger = logging.getLogger(__name__)


def attach_to_mlflow(store: Store, report: Report) -> None:
    try:
        _attach_to_runs(store, report)
    except ServiceError as error:
        _logger.warning("The report is not in MLflow. %s", error)


def post(webhook: Webhook | None, report: Report) -> None:
    if webhook and is_news(report):
        try:
            webhook.post(report)
        except ServiceError as error:
            _logger.warning("%s", error)


def _attach_to_runs(store: Store, report: Report) -> None:
    files = {"regression.md": markdown(report).encode(errors="replace")}
    files["regression.xml"] = junit(report)
    uuids = {spec["sweep_uuid"] for spec in report["specs"]}
    for sweep in store.sweeps():
        # Of a sweep that did not reach MLflow, its tracker has already warned.
        if sweep.uuid in uuids and "run_id" in sweep.tracking:
            tag(store, sweep, {VERDICT_TAG: report["verdict"]})
            for name, content in files.items():
                attach(store, sweep, name, content)
