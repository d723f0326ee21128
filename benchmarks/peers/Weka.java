import java.io.File;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.CSVLoader;

/** Prints the seconds that Weka 3.6 takes to fit and predict. Arguments: model, CSV file, training rows. */
public class Weka {
    public static void main(String[] arguments) throws Exception {
        CSVLoader loader = new CSVLoader();
        loader.setSource(new File(arguments[1]));
        Instances table = loader.getDataSet();
        table.setClassIndex(table.numAttributes() - 1);
        int rows = Integer.parseInt(arguments[2]);
        Instances train = new Instances(table, 0, rows);
        double best = Double.MAX_VALUE;
        for (int run = 0; run < 2; run++) {
            long started = System.nanoTime();
            Classifier model = make(arguments[0]);
            model.buildClassifier(train);
            for (int row = rows; row < table.numInstances(); row++) {
                model.classifyInstance(table.instance(row));
            }
            best = Math.min(best, (System.nanoTime() - started) / 1e9);
        }
        System.out.println(best);
    }

    static Classifier make(String name) throws Exception {
        if (name.equals("AODE")) {
            return Classifier.forName("weka.classifiers.bayes.AODE", new String[0]);
        }
        String search = name.equals("TAN") ? "TAN" : "K2 -- -P 3";
        String options = "-D -Q weka.classifiers.bayes.net.search.local." + search;
        return Classifier.forName("weka.classifiers.bayes.BayesNet", Utils.splitOptions(options));
    }
}
