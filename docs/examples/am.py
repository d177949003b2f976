"""An AM on nats-py and msgpack alone. It saves a task when it is warned, and resumes it elsewhere.

    pip install nats-py msgpack
    usurp conform -- python3 am.py
"""

import asyncio
import collections
import itertools
import json
import os

import msgpack
import nats
import nats.errors

JOB = json.loads(os.environ["USURP_JOB"])
GROUPS = JOB["tasks"]
RACKS = {entry["host"]: entry["rack"] for entry in JOB["racks"]}
SPEED = float(os.environ["USURP_SPEED"])
HEARTBEAT_S = int(os.environ["USURP_HEARTBEAT_MS"]) / 1000
TIMEOUT_S = 0.5
BLAMELESS = {-100, -101, -102, -106}
MAX_FAILURES = 4


class Refused(Exception):
    """The error in a reply. Its text is the error's name."""


def rows(index, count):
    """The ask for one group. Its index is its allocationRequestId, so no two sizes share a row."""
    group = GROUPS[index]
    named = group.get("require") or group.get("prefer") or []
    racks = [RACKS[place] for place in named if place in RACKS]
    for place in dict.fromkeys([*named, *racks, "*"]):
        yield {
            "priority": group.get("priority", 0),
            "allocationRequestId": index,
            "resourceName": place,
            "capability": {"memory": group["memory"], "vcores": group["vcores"]},
            "numContainers": count,
            "relaxLocality": not group.get("require") or place in named,
        }


class Am:
    def __init__(self, connection):
        self.connection = connection
        self.numbers = itertools.count(1)
        self.waiting = [list(range(group["count"])) for group in GROUPS]
        self.changed = set()  # groups whose count the RM has yet to hear
        self.running = {}  # container id: (grant, group index, task index)
        self.released = {}  # container id: grant, until its completion comes
        self.unsent = []  # releases for the next allocate
        self.warned = set()
        self.saving = set()
        self.unusable = set()
        self.failures = collections.Counter()
        self.failure = None
        self.own_id = None
        self.background = set()

    async def call(self, to, name, body, wanted=lambda: True):
        """Repeats the same bytes until they are answered. Gives None once the answer is no longer wanted."""
        subject = f"{os.environ['USURP_SUBJECT']}.{to}.{os.environ['USURP_ATTEMPT']}.{name}"
        request = msgpack.packb({"n": next(self.numbers), "body": body})
        while wanted():
            try:
                message = await self.connection.request(subject, request, timeout=TIMEOUT_S)
            except nats.errors.TimeoutError:
                continue
            except nats.errors.NoRespondersError:
                await asyncio.sleep(TIMEOUT_S)
                continue
            reply = msgpack.unpackb(message.data)
            if "error" in reply:
                raise Refused(reply["error"]["name"])
            return reply["body"]
        return None

    def spawn(self, coroutine):
        """Calls to NMs run beside the heartbeat, and never hold it up."""
        task = asyncio.create_task(coroutine)
        self.background.add(task)
        task.add_done_callback(self.background.discard)

    async def run(self):
        while True:
            try:
                await self.register()
                await self.heartbeat()
                return await self.finish()
            except Refused as error:
                if str(error) == "ApplicationAttemptNotFoundException":
                    return None
                if str(error) != "ApplicationMasterNotRegisteredException":
                    raise

    async def register(self):
        """The RM may be a new one, which knows nothing that we told the last."""
        grants = [grant for grant, _, _ in self.running.values()] + list(self.released.values())
        held = [{"id": grant["id"], "nodeId": grant["nodeId"]} for grant in grants]
        reply = await self.call("rm", "registerApplicationMaster", {"held": held})
        self.own_id = reply.get("amContainerId")
        self.changed = set(range(len(GROUPS)))
        self.unsent = list(self.released)
        self.warned.clear()
        self.unusable.clear()
        self.release_inherited(reply)
        most = reply["maximumResourceCapability"]
        if any(group["memory"] > most["memory"] or group["vcores"] > most["vcores"] for group in GROUPS):
            self.failure = "a task is larger than any container"

    async def heartbeat(self):
        response_id = 0
        while not self.failure and (self.running or any(self.waiting)):
            ask = [row for index in self.changed for row in rows(index, len(self.waiting[index]))]
            request = {"responseId": response_id, "ask": ask, "release": self.unsent}
            if self.own_id in self.warned:
                request["ask"] = []
                request["release"] += [] if self.running else [self.own_id]
            else:
                self.changed = set()
            self.unsent = []
            reply = await self.call("rm", "allocate", request)
            response_id = reply["responseId"]
            self.read(reply)
            await asyncio.sleep(HEARTBEAT_S)

    async def finish(self):
        status = "FAILED" if self.failure else "SUCCEEDED"
        outcome = {"finalApplicationStatus": status, "diagnostics": self.failure or ""}
        while not (await self.call("rm", "finishApplicationMaster", outcome))["isUnregistered"]:
            await asyncio.sleep(0.1)

    def read(self, reply):
        """Grants come last, because the rest of the reply can spoil them."""
        for update in reply["updatedNodes"]:
            usable = update["nodeUpdateType"] == "NODE_USABLE"
            (self.unusable.discard if usable else self.unusable.add)(update["nodeId"])
        self.release_inherited(reply)
        ended = {status["containerId"]: status["exitStatus"] for status in reply["completedContainersStatuses"]}
        for container_id, exit_status in ended.items():
            self.completed(container_id, exit_status)
        self.read_notices(reply.get("preemptionMessage", {}))
        for grant in reply["allocatedContainers"]:
            index = grant["allocationRequestId"]
            self.changed.add(index)
            if grant["id"] in ended:
                continue
            spoilt = self.warned & {grant["id"], self.own_id} or grant["nodeId"] in self.unusable
            if spoilt or not self.waiting[index]:
                self.release(grant)
            else:
                self.running[grant["id"]] = (grant, index, self.waiting[index].pop())
                self.spawn(self.start(*self.running[grant["id"]]))

    def completed(self, container_id, exit_status):
        self.released.pop(container_id, None)
        self.warned.discard(container_id)
        if container_id not in self.running:
            return
        task = self.running[container_id][1:]
        if exit_status == 0:
            del self.running[container_id]
            return
        self.put_back(container_id)
        self.failures[task] += exit_status not in BLAMELESS
        if self.failures[task] >= MAX_FAILURES:
            self.failure = f"a task failed {MAX_FAILURES} times"

    def put_back(self, container_id):
        grant, index, task = self.running.pop(container_id)
        self.waiting[index].append(task)
        self.changed.add(index)
        return grant

    def release(self, grant):
        self.released[grant["id"]] = grant
        self.unsent.append(grant["id"])

    def release_inherited(self, reply):
        for grant in reply["containersFromPreviousAttempts"]:
            self.release(grant)

    async def start(self, grant, index, task):
        group = GROUPS[index]
        work = {"kind": "task", "task": f"{index}.{task}", "durationMs": group["durationMs"]}
        if "checkpoint" in group:
            work["checkpoint"] = group["checkpoint"]
        reply = await self.call_node(grant, "startContainers", {"containers": [{"container": grant, "work": work}]})
        if (not reply or reply["failedRequests"]) and grant["id"] in self.running:
            self.release(self.put_back(grant["id"]))

    async def call_node(self, grant, name, body):
        try:
            return await self.call(grant["nodeAddress"], name, body, lambda: grant["id"] in self.running)
        except Refused:
            return None

    def read_notices(self, message):
        self.warned -= set(message.get("cancelled", []))
        for contract in ("strictContract", "contract"):
            for notice in message.get(contract, {}).get("containers", []):
                self.warned.add(notice["id"])
                # If the AM goes, its tasks go with it.
                for container_id in list(self.running) if notice["id"] == self.own_id else [notice["id"]]:
                    if container_id in self.running and container_id not in self.saving:
                        self.saving.add(container_id)
                        self.spawn(self.give_up(*self.running[container_id][:2], notice.get("remainingMs")))

    async def give_up(self, grant, index, remaining_ms):
        container_id = grant["id"]
        cost = GROUPS[index].get("checkpoint")
        saved = None
        if cost and (remaining_ms is None or cost["saveMs"] / SPEED < remaining_ms):
            saved = await self.call_node(grant, "checkpointContainer", {"containerId": container_id, "suspend": True})
        self.saving.discard(container_id)
        if container_id not in self.running:
            return
        if self.warned & {container_id, self.own_id}:
            self.release(self.put_back(container_id))
        elif saved:  # The notice was cancelled meanwhile, so the task goes on.
            await self.call_node(grant, "checkpointContainer", {"containerId": container_id})


async def main():
    connection = await nats.connect(
        os.environ["USURP_NATS_URL"],
        user=os.environ.get("USURP_NATS_USER"),
        password=os.environ.get("USURP_NATS_PASSWORD"),
        inbox_prefix=os.environ["USURP_INBOX"],
        max_reconnect_attempts=-1,
    )
    await Am(connection).run()
    await connection.close()


asyncio.run(main())
