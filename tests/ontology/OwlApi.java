import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/**
 * Opens and saves ontologies with the library under Protege. One process serves many requests, since starting is slow.
 *
 * A request is a line of tab-separated fields: the file, a folder to save it into in each syntax (or "-"), then pairs of
 * an import's IRI and its file. The answer is a line for each violation of OWL 2 DL, then "END".
 */
public class OwlApi {
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String request; (request = requests.readLine()) != null; ) {
            try {
                answer(request.split("\t"));
            } catch (Exception error) {
                say("ERROR " + error);
            }
            say("END");
        }
    }

    static void answer(String[] fields) throws Exception {
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        Map<String, File> imports = new HashMap<>();
        for (int at = 2; at < fields.length; at += 2) imports.put(fields[at], new File(fields[at + 1]));
        // An unknown import leads to a missing file, never to the network.
        manager.getIRIMappers().add(iri -> IRI.create(imports.getOrDefault(iri.toString(), new File("not-imported"))));
        OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(fields[0]));
        OWLDocumentFormat read = ontology.getFormat();
        new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(violation -> say("NOT DL " + violation));
        read.getOntologyLoaderMetaData().ifPresent(data -> data.getUnparsedTriples().forEach(t -> say("UNPARSED " + t)));
        if (fields[1].equals("-")) return;
        Map<String, OWLDocumentFormat> formats = Map.of(
            "rdfxml", new RDFXMLDocumentFormat(), "turtle", new TurtleDocumentFormat(),
            "owlxml", new OWLXMLDocumentFormat(), "functional", new FunctionalSyntaxDocumentFormat(),
            "manchester", new ManchesterSyntaxDocumentFormat(), "jsonld", new RDFJsonLDDocumentFormat());
        for (var format : formats.entrySet()) {
            if (read.isPrefixOWLDocumentFormat() && format.getValue().isPrefixOWLDocumentFormat())
                format.getValue().asPrefixOWLDocumentFormat().copyPrefixesFrom(read.asPrefixOWLDocumentFormat());
            try (OutputStream out = Files.newOutputStream(Path.of(fields[1], format.getKey() + ".owl"))) {
                ontology.saveOntology(format.getValue(), out);
            }
        }
    }

    static void say(String line) {
        System.out.println(line.replace('\n', ' '));
    }
}
