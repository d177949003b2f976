import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.sls.AMDefinition;
import org.apache.hadoop.yarn.sls.AMDefinitionFactory;
import org.apache.hadoop.yarn.sls.AMRunner;
import org.apache.hadoop.yarn.sls.SLSRunner;
import org.apache.hadoop.yarn.sls.appmaster.AMSimulator;
import org.apache.hadoop.yarn.sls.scheduler.TaskRunner;

/**
 * SLS 3.4.2 drops every job of its own format: it has Jackson read each value as a string, the list of tasks too.
 * This parses the JSON in its stead. What the keys mean is still left to SLS.
 */
final class Jobs extends AMRunner {
  private final SLSRunner sls;
  private final File trace;
  ResourceManager rm;

  Jobs(TaskRunner runner, SLSRunner sls, File trace) throws ClassNotFoundException {
    super(runner, sls);
    this.sls = sls;
    this.trace = trace;
    init(sls.getConf());
  }

  @Override
  public void setResourceManager(ResourceManager rm) {
    super.setResourceManager(rm);
    this.rm = rm;
  }

  @Override
  @SuppressWarnings({"unchecked", "rawtypes"})
  public void startAM() throws IOException, YarnException {
    // SLS would start its clock while the scheduler is still adding nodes, and so begin far behind.
    while (rm.getResourceScheduler().getNumClusterNodes() < sls.getNmMap().size()) LockSupport.parkNanos(10_000_000);
    Iterator<Map> jobs = new ObjectMapper().readerFor(Map.class).readValues(trace);
    while (jobs.hasNext()) {
      AMDefinition job = AMDefinitionFactory.createFromSlsTrace((Map) withStrings(jobs.next()), sls);
      try {
        MethodUtils.invokeMethod(this, true, "startAMs", new Object[] {job}, new Class<?>[] {AMDefinition.class});
      } catch (ReflectiveOperationException error) {
        throw new YarnException(error);
      }
    }
  }

  /** SLS lists an AM only after submitting its app, and dies if the RM launches it sooner. */
  @Override
  public AMSimulator getAMSimulator(ApplicationId app) {
    while (super.getAMSimulator(app) == null) LockSupport.parkNanos(100_000);
    return super.getAMSimulator(app);
  }

  @SuppressWarnings("unchecked")
  private static Object withStrings(Object value) {
    if (value instanceof Map<?, ?> map) ((Map<?, Object>) map).replaceAll((key, each) -> withStrings(each));
    else if (value instanceof List<?> list) ((List<Object>) list).replaceAll(Jobs::withStrings);
    else return String.valueOf(value);
    return value;
  }
}
