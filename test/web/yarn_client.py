"""Lists, submits and kills with yarn-api-client, and prints what it saw."""
import json
import sys
import time

from yarn_api_client import ResourceManager

rm = ResourceManager([sys.argv[1]])
app = rm.cluster_new_application().data["application-id"]
rm.cluster_submit_application(
    {
        "application-id": app,
        "application-name": "from-python",
        "queue": "batch",
        "resource": {"memory": 1024, "vCores": 1},
        "am-container-spec": {"commands": {"command": "sleep 1000"}},
    }
)


def wait_for(state):
    while rm.cluster_application_state(app).data["state"] != state:
        time.sleep(0.05)


wait_for("RUNNING")
running = rm.cluster_applications(states=["RUNNING"]).data["apps"]["app"]
rm.cluster_application_kill(app)
wait_for("KILLED")
queue = rm.cluster_scheduler_queue("web")
seen = {
    "state": rm.cluster_information().data["clusterInfo"]["haState"],
    "running": [each["name"] for each in running],
    "final": rm.cluster_application(app).data["app"]["finalStatus"],
    "attempts": len(rm.cluster_application_attempts(app).data["appAttempts"]["appAttempt"]),
    "killed": rm.cluster_metrics().data["clusterMetrics"]["appsKilled"],
    "nodes": sorted(each["nodeHostName"] for each in rm.cluster_nodes().data["nodes"]["node"]),
    "share": rm.cluster_queue_partition(queue, "")["absoluteCapacity"],
}
print(json.dumps(seen))
