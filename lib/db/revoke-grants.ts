const list = (names: string[]): string => `'{${names.join()}}'::name[]`;

/**
 * The SQL that leaves these tables, their sequences and these functions usable by their owner alone. Some hosts'
 * default privileges grant every new one to an anonymous role. Those defaults serve other applications, so they stay.
 */
export function revokeGrants(tables: string[], functions: string[]): string {
  return `DO $$ DECLARE statement text; BEGIN
    FOR statement IN
      WITH here AS (SELECT oid FROM pg_namespace WHERE nspname = current_schema()),
      tables AS (SELECT oid FROM pg_class WHERE relnamespace = (TABLE here) AND relname = ANY (${list(tables)})),
      sequences AS (
        SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass
          AND refobjid IN (TABLE tables) AND deptype IN ('a', 'i')
      ),
      columns AS (
        SELECT c.oid::regclass AS name, relowner, attname, attacl FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
        WHERE c.oid IN (TABLE tables) AND NOT attisdropped
      ),
      objects (name, owner, acl) AS (
        SELECT format('TABLE %s', oid::regclass), relowner, relacl FROM pg_class WHERE oid IN (TABLE tables)
        UNION ALL
        SELECT format('TABLE %s', name), relowner, attacl FROM columns
        UNION ALL
        SELECT format('SEQUENCE %s', oid::regclass), relowner, relacl FROM pg_class
        WHERE relkind = 'S' AND oid IN (TABLE sequences)
        UNION ALL
        SELECT format('FUNCTION %s', oid::regprocedure), proowner, coalesce(proacl, acldefault('f', proowner))
        FROM pg_proc WHERE pronamespace = (TABLE here) AND proname = ANY (${list(functions)})
      )
      SELECT format('REVOKE ALL ON %s FROM %s CASCADE', name,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
      FROM objects, aclexplode(acl) WHERE grantee <> owner
      UNION
      -- CASCADE reaches a column's grant that a role passed on only if that role holds the option on the column.
      SELECT format('GRANT ALL (%I) ON %s TO %s WITH GRANT OPTION; REVOKE ALL ON %2$s FROM %3$s CASCADE',
        attname, name, grantor::regrole)
      FROM columns, aclexplode(attacl) WHERE grantor <> relowner
    LOOP EXECUTE statement; END LOOP;
  END $$`;
}
