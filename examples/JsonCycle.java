import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;

/** A stack overflow with no recursion in sight: two objects refer to each other, and Jackson follows them. */
public class JsonCycle {
    public static class Team {
        public String name = "Storage";
        public Object lead;
    }

    public static class Person {
        public String name = "Lead";
        public Team team;
    }

    public static class CuredPerson {
        public String name = "Lead";
        @JsonIgnore public Team team;
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Team team = new Team();
        Person person = new Person();
        team.lead = person;
        person.team = team;
        // A class whose initialiser first runs on a full stack stays broken, so take the error path once before.
        JsonMappingException.wrapWithPath(new Error(), person, "team");
        try {
            mapper.writeValueAsString(team);
        } catch (JsonMappingException e) {
            System.out.println(e.getOriginalMessage());
        }

        CuredPerson cured = new CuredPerson();
        team.lead = cured;
        cured.team = team;
        System.out.println(mapper.writeValueAsString(team));
    }
}
