from careportal.settings import environment as env

HEARTBEAT_URL = env.url("HEARTBEAT_URL", "https", "http")
METRICS_TOKEN = env.text("CAREPORTAL_METRICS_TOKEN")
