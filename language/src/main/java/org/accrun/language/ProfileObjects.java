package org.accrun.language;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.graalvm.polyglot.proxy.ProxyArray;
import org.graalvm.polyglot.proxy.ProxyObject;

/** The report as polyglot objects and arrays, which a context reads whatever host access it allows. */
final class ProfileObjects {
    private ProfileObjects() {}

    /** Unless the run is {@code timed}, the seconds of regions and transfers are not a number. */
    static Object of(String report, boolean timed) {
        JsonObject json = JsonParser.parseString(report).getAsJsonObject();
        if (!timed) {
            for (String list : List.of("regions", "transfers")) {
                json.getAsJsonArray(list)
                        .forEach(entry -> entry.getAsJsonObject().addProperty("seconds", Double.NaN));
            }
        }
        return convert(json);
    }

    private static Object convert(JsonElement json) {
        if (json instanceof JsonArray array) {
            return ProxyArray.fromArray(
                    array.asList().stream().map(ProfileObjects::convert).toArray());
        }
        if (json instanceof JsonPrimitive value) {
            return value.isString()
                    ? value.getAsString()
                    : value.isBoolean() ? (Object) value.getAsBoolean() : (Object) value.getAsDouble();
        }
        Map<String, Object> members = new LinkedHashMap<>();
        json.getAsJsonObject().asMap().forEach((name, member) -> members.put(name, convert(member)));
        return ProxyObject.fromMap(members);
    }
}
