from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from careportal.operations import vitals
from families import jobs


class Vitals(Collector):
    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("careportal_sweep_ok", "1 if the sweep has run lately", value=jobs.has_swept_recently())

        ages = GaugeMetricFamily("careportal_queue_age_seconds", "Wait of the oldest due row", labels=["work"])
        for work, age in vitals.queue_ages().items():
            ages.add_metric([work], age.total_seconds())
        yield ages

        effects = vitals.recent_effects()
        latency = GaugeMetricFamily(
            "careportal_alert_latency_seconds", "Commit to handing over, in the last 15 minutes", labels=["percentile"]
        )
        delays = vitals.alert_delays(effects)
        for percentile in (50, 99, 100) if delays else ():
            latency.add_metric([str(percentile)], delays[round(percentile / 100 * (len(delays) - 1))].total_seconds())
        yield latency

        failed = GaugeMetricFamily("careportal_failed_effects", "In the last 15 minutes", labels=["kind", "state"])
        for labels, count in vitals.failures(effects).items():
            failed.add_metric(labels, count)
        yield failed
