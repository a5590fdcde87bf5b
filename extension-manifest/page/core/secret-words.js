// The words by which a field's label or name says that it takes a secret.
const SecretWords = (() => {
  /** Each phrase is a pattern, in lower case and without accents. A space stands for any gap, or none. */
  const PASSWORD = `pass word|passwd|pass phrase|pass code|pwd|passwort|kennwort|mot de passe|contrasena|clave de acceso
    senha|palavra passe|wachtwoord|haslo|losenord|parola d.ordine|sifre|пароль|パスワード|暗証番号|密码|密碼|口令|비밀번호`;
  const CARD = `(card|cc|credit card|debit card) (number|num|no|nr)|credit card$|karten (nummer|nr)|kreditkarten (nummer|nr)
    n(umero|o|°) (de )?(la |da |do |della |di )?(carte|tarjeta|cartao|carta)|kaartnummer|numer karty|номер карты
    カード番号|卡号|卡號|카드 번호`;
  const CARD_CODE = `cv[vcn] 2?|csc|security code|card (code|verification)|(karten)?pruf(nummer|ziffer)|sicherheitscode
    cryptogramme|code de securite|codigo de segur(idad|anca)|codice di sicurezza|セキュリティ(ー)?コード|安全码|安全碼|보안 코드`;
  const ONE_TIME = `[th]?otp|(2fa|mfa|sms|two factor|auth|login|sign in|access|recovery|backup) (code|token)|2fa|one time (code|pin)
    (verification|authentication|authenticator) code|\\d digit code|(code|pin) (that )?we (have )?(just )?(sent|texted|emailed)
    (bestatigungs|verifizierungs|einmal|anmelde|authentifizierungs) code|einmal(passwort|kennwort)|tan
    code (de verification|a usage unique|d.authentification|secret|confidentiel)|codice di verifica|verificatiecode
    codigo de (verificacion|verificacao|un solo uso|uso unico|autenticacion|autenticacao|acceso|acesso)
    код подтверждения|確認コード|認証コード|認証番号|ワンタイム|验证码|驗證碼|动态码|인증 (번호|코드)`;
  const KEY = `pin|geheimzahl|(api|secret|private|access) key|(api|access|auth|bearer) token|(client|app|api|webhook) secret
    ^secret$|(seed|recovery) phrase`;
  /** A field about a secret, or one that only shares a word with it. */
  const ABOUT = `hint|question|reminder|policy|length|expir\\w*|strength|search|filter|forgot\\w*|reset (link|e mail)|name|label|title
    description|e ?mail address|url|id|last (4|four)|postal|zip|pin (to|it)|captcha|hinweis|frage|suche\\w*|vergessen
    recherche\\w*|oublie|buscar|pista|pesquisar|ヒント|検索|提示|搜索|图形|图片`;
  /** These name a secret only where the heading of their group does. */
  const VAGUE = `^(enter )?(the |your )?(code|codigo|codice|number|nummer|numero|код|コード|番号|号码)$`;
  const CARD_GROUP = `(credit|debit|payment) card|card details|^card$|kreditkarte|carte (bancaire|de credit)
    tarjeta de (credito|debito)|cartao de (credito|debito)|クレジットカード|信用卡|银行卡`;
  const CHECK_GROUP = `verif\\w*|two (factor|step)|authenticat\\w*|bestatig\\w*|認証|验证|驗證`;
  const MOST_REMEMBERED = 1000;

  /** Japanese keeps its voicing marks: only those of Latin letters are dropped. @param {string} text */
  const fold = (text) =>
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .normalize('NFKD')
      .replace(/(?<=[a-z])\p{M}+/gu, '')
      .normalize('NFC')
      .replace(/[\s_.:*/[\]()-]+/g, ' ')
      .trim();

  /** A test for any of the phrases, as whole words in scripts that have spaces. @param {string[]} lists */
  function anyOf(...lists) {
    /** @type {RegExp | undefined} */
    let pattern;
    return (/** @type {string} */ text) => {
      if (!pattern) {
        const phrases = lists.join('|').replace(/\n\s*/g, '|').replace(/ \??/g, ' ?');
        pattern = new RegExp(`(?!(?<=[a-z])[a-z])(?:${phrases})(?!(?<=[a-z])[a-z])`);
      }
      return pattern.test(fold(text));
    };
  }

  const mentionsSecret = anyOf(PASSWORD, CARD, CARD_CODE, ONE_TIME, KEY);
  const isAbout = anyOf(ABOUT);
  const isPassword = anyOf(PASSWORD);

  /** Every reading asks about the same labels again. @param {(text: string) => boolean} test */
  function remembered(test) {
    /** @type {Map<string, boolean>} */
    const answers = new Map();
    return (/** @type {string} */ text) => {
      if (answers.size > MOST_REMEMBERED) answers.clear();
      const answer = answers.get(text) ?? test(text);
      answers.set(text, answer);
      return answer;
    };
  }

  /** Whether a label or a name says that its field takes a secret. @param {string} text */
  function namesSecret(text) {
    // "Password (forgot it?)" names one, and "Name (not your password)" does not.
    const label = text.replace(/(?<=\S)\s*[(（].*|(?<=\S)\s+forgot.*/is, '');
    const said = /[(（]\s*(cv[vc]|otp|pin)/i.test(text) ? text : label;
    return said.length <= 120 && mentionsSecret(said) && !isAbout(said);
  }

  return {
    namesSecret: remembered(namesSecret),
    isPassword,
    isVague: remembered(anyOf(VAGUE)),
    headsSecrets: anyOf(CARD_GROUP, ONE_TIME, CHECK_GROUP),
    headsBoxes: anyOf(PASSWORD, CARD, ONE_TIME, CHECK_GROUP, 'pin|code|codigo|コード'),
  };
})();
