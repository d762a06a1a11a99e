package io.floe.jdbc.metadata;

import com.google.common.base.Splitter;
import io.floe.jdbc.value.ListCursor;
import io.floe.jdbc.value.ValueCursor;
import io.floe.type.Column;
import io.floe.type.ColumnType;
import java.util.List;
import java.util.Map;

/**
 * The kinds of result set that DatabaseMetaData returns, each with the columns that JDBC
 * prescribes.
 */
public enum MetaDataResult {
  CATALOGS("TABLE_CAT"),
  SCHEMAS("TABLE_SCHEM TABLE_CATALOG"),
  TABLE_TYPES("TABLE_TYPE"),
  TABLES(
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
      SELF_REFERENCING_COL_NAME REF_GENERATION"""),
  COLUMNS(
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int
      BUFFER_LENGTH:int DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF
      SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int
      IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:short IS_AUTOINCREMENT
      IS_GENERATEDCOLUMN"""),
  PRIMARY_KEYS("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:short PK_NAME"),
  TYPES(
      """
      TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS
      NULLABLE:short CASE_SENSITIVE:boolean SEARCHABLE:short UNSIGNED_ATTRIBUTE:boolean
      FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:short
      MAXIMUM_SCALE:short SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int"""),
  PROCEDURES(
      """
      PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED_1 RESERVED_2 RESERVED_3 REMARKS
      PROCEDURE_TYPE:short SPECIFIC_NAME"""),
  PROCEDURE_COLUMNS(
      """
      PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:short DATA_TYPE:int
      TYPE_NAME PRECISION:int LENGTH:int SCALE:short RADIX:short NULLABLE:short REMARKS COLUMN_DEF
      SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int
      IS_NULLABLE SPECIFIC_NAME"""),
  FUNCTIONS("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:short SPECIFIC_NAME"),
  FUNCTION_COLUMNS(
      """
      FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE:short DATA_TYPE:int
      TYPE_NAME PRECISION:int LENGTH:int SCALE:short RADIX:short NULLABLE:short REMARKS
      CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SPECIFIC_NAME""");

  private final String declaration;

  /** A column with no type is text. */
  MetaDataResult(String declaration) {
    this.declaration = declaration;
  }

  /** A row gives its values by column name, and the columns that it leaves out are NULL. */
  public ValueCursor of(List<Map<String, Object>> rows) {
    List<Column> columns =
        Splitter.onPattern("\\s+").splitToStream(declaration).map(MetaDataResult::column).toList();
    return new ListCursor(columns, rows);
  }

  private static Column column(String declared) {
    List<String> parts = Splitter.on(':').splitToList(declared);
    ColumnType type =
        switch (parts.size() > 1 ? parts.get(1) : "text") {
          case "int" -> ColumnType.signed(Integer.SIZE);
          case "short" -> ColumnType.signed(Short.SIZE);
          case "boolean" -> ColumnType.BOOLEAN;
          default -> ColumnType.TEXT;
        };
    return new Column(parts.get(0), type, true);
  }
}
