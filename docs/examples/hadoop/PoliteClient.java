import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** PoliteClient TASKS COMMAND: submits a PoliteAm, and waits for it. The class path must be absolute. */
public class PoliteClient {
  public static void main(String[] args) throws Exception {
    YarnClient client = YarnClient.createYarnClient();
    client.init(new YarnConfiguration());
    client.start();

    Map<String, String> environment =
        Map.of("CLASSPATH", System.getProperty("java.class.path"), "TASKS", args[0], "COMMAND", args[1]);
    String command = "{{JAVA_HOME}}/bin/java -Xmx128m PoliteAm 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr";
    ApplicationSubmissionContext app = client.createApplication().getApplicationSubmissionContext();
    app.setApplicationName("polite");
    app.setResource(Resource.newInstance(1024, 1));
    app.setKeepContainersAcrossApplicationAttempts(true);
    app.setAMContainerSpec(ContainerLaunchContext.newInstance(null, environment, List.of(command), null, null, null));
    ApplicationId id = client.submitApplication(app);

    ApplicationReport report = client.getApplicationReport(id);
    while (report.getFinishTime() == 0) {
      Thread.sleep(200);
      report = client.getApplicationReport(id);
    }
    System.out.println(id + " " + report.getFinalApplicationStatus() + " " + report.getDiagnostics());
    System.exit(report.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED ? 0 : 1);
  }
}
