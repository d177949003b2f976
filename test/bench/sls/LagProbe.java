import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.apache.hadoop.yarn.sls.scheduler.TaskRunner;

/** Lag: from when a heartbeat is due until the scheduler has it. */
final class LagProbe {
  private static final ContainerId NO_CONTAINER = ContainerId.fromString("container_0_0000_00_000000");

  private final Queue<?> beats;
  private final ResourceManager rm;
  private final Queue<Marker> underWay = new ConcurrentLinkedQueue<>();
  private final AtomicLong worstMs = new AtomicLong();

  /** Waits in the same two queues as a heartbeat, and then does nothing. */
  private final class Marker extends ContainerExpiredSchedulerEvent {
    private final long dueMs;

    Marker(long dueMs) {
      super(NO_CONTAINER);
      this.dueMs = dueMs;
    }

    void note() {
      worstMs.accumulateAndGet(System.currentTimeMillis() - dueMs, Math::max);
    }

    @Override
    public ContainerId getContainerId() {
      if (underWay.remove(this)) note();
      return super.getContainerId();
    }
  }

  LagProbe(TaskRunner runner, ResourceManager rm) throws IllegalAccessException {
    beats = (Queue<?>) Watch.field(runner, "queue");
    this.rm = rm;
  }

  /** The worst lag since the last call. Each call sends a marker beside the heartbeat that is longest overdue. */
  @SuppressWarnings("unchecked")
  long nextMs() {
    var next = (Delayed) beats.peek();
    long earlyMs = next == null ? 0 : next.getDelay(TimeUnit.MILLISECONDS);
    var marker = new Marker(System.currentTimeMillis() + Math.min(0, earlyMs));
    underWay.add(marker);
    rm.getRMContext().getDispatcher().getEventHandler().handle(marker);
    underWay.forEach(Marker::note);
    return worstMs.getAndSet(0);
  }
}
